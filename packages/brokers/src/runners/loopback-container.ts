import { GenericContainer, StartupCheckStrategy, type StartupStatus } from 'testcontainers';

/** Readiness is the description's business, and is judged in the same way for every runner. */
class NoWait extends StartupCheckStrategy {
  override async checkStartupState(): Promise<StartupStatus> {
    return 'SUCCESS';
  }
}

/** Publishes each port under its own number and on loopback only, where Testcontainers would use every interface. */
export class LoopbackContainer extends GenericContainer {
  /** Known as soon as the container exists, so that one which fails to start can still be removed. */
  id = '';

  constructor(image: string, ports: readonly number[]) {
    super(image);
    this.createOpts.ExposedPorts = Object.fromEntries(ports.map((port) => [`${port}/tcp`, {}]));
    this.hostConfig.PortBindings = Object.fromEntries(
      ports.map((port) => [`${port}/tcp`, [{ HostIp: '127.0.0.1', HostPort: String(port) }]]),
    );
    this.withWaitStrategy(new NoWait());
  }

  protected override async containerCreated(id: string): Promise<void> {
    this.id = id;
  }
}
