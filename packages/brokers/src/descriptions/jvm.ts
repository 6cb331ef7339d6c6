import type { Settings } from '../description.ts';

/** The start of a Java command line. Whatever the JVM writes stays in the broker's folder. */
export function java(...opens: string[]): string {
  return [
    'java -cp "$JARS" -Xms256m -Xmx2g -XX:+UseSerialGC -XX:-UsePerfData -Djava.net.preferIPv4Stack=true',
    '-Duser.home="$PWD" -Djava.io.tmpdir="$PWD" -Dlog4j2.configurationFile=log4j2.properties',
    // Java 8, which RocketMQ's image has, does not know --add-opens.
    '-XX:+IgnoreUnrecognizedVMOptions',
    ...opens.map((name) => `--add-opens=${name}=ALL-UNNAMED`),
  ].join(' ');
}

/** Several JVMs on one machine start much sooner without the optimising compiler. */
export const quickStart = '-XX:TieredStopAtLevel=1';

/** A Java properties file. Values may span lines, as a PEM certificate does. */
export function properties(settings: Settings): string {
  const escaped = (value: string) =>
    value.replace(/[^ -~]|\\/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return Object.entries(settings)
    .map(([name, value]) => `${name}=${escaped(String(value))}\n`)
    .join('');
}

/** Prints warnings only, since logging each request would cost more than serving it. */
export function log4j(extra: Settings = {}): string {
  return properties({
    'appender.out.type': 'Console',
    'appender.out.name': 'out',
    'appender.out.layout.type': 'PatternLayout',
    'appender.out.layout.pattern': '%d %p %c{1} %m%n',
    'rootLogger.level': 'warn',
    'rootLogger.appenderRef.out.ref': 'out',
    ...extra,
  });
}
