import type { Description } from '../description.ts';

const version = '4.2.5';

/** One node with no plugins. Settings go into rabbitmq.conf. */
export const rabbitmq: Description<'amqp' | 'distribution' | 'epmd'> = {
  ports: ['amqp', 'distribution', 'epmd'],
  options: [],
  download: { conda: [`rabbitmq-server=${version}`] },
  programs: [],
  image: { name: `rabbitmq:${version}`, user: 'rabbitmq' },

  launch({ bind, ports }, settings) {
    const config = {
      'listeners.tcp.1': `${bind}:${ports.amqp}`,
      'distribution.listener.interface': '127.0.0.1',
      // Seen from inside a container, no client is on loopback.
      'loopback_users.guest': false,
      'log.console': true,
      'log.console.level': 'warning',
      'log.file': false,
      ...settings,
    };
    return {
      files: {
        'rabbitmq.conf': Object.entries(config)
          .map(([name, value]) => `${name} = ${value}\n`)
          .join(''),
        enabled_plugins: '[].\n',
      },
      script: `
        export HOME="$PWD" RABBITMQ_MNESIA_BASE="$PWD/data" RABBITMQ_LOG_BASE="$PWD/logs"
        export RABBITMQ_CONFIG_FILE="$PWD/rabbitmq.conf" RABBITMQ_CONFIG_FILES="$PWD/conf.d"
        export RABBITMQ_ENABLED_PLUGINS_FILE="$PWD/enabled_plugins" RABBITMQ_NODENAME=rabbit@localhost
        export RABBITMQ_DIST_PORT=${ports.distribution} ERL_EPMD_PORT=${ports.epmd} ERL_EPMD_ADDRESS=127.0.0.1
        # Idle schedulers sleep instead of spinning, and the start script hands its process over to the server.
        export RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS='+sbwt none +sbwtdcpu none +sbwtdio none' RUNNING_UNDER_SYSTEMD=true
        # Left to itself, Erlang would start this as a daemon that outlives the broker.
        epmd &
        exec rabbitmq-server`,
      url: `amqp://guest:guest@127.0.0.1:${ports.amqp}`,
      ready: (output) => /completed with \d+ plugins/.test(output),
    };
  },
};
