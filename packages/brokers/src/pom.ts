/** Maven artifacts, each as `group:artifact:version`. */
export interface Jars {
  readonly jars: readonly string[];
  /** Supplies the versions that `jars` leaves out, and those of their dependencies. */
  readonly bom?: string;
  /** Dependencies to leave out, as `group:artifact`. */
  readonly without?: readonly string[];
}

// Pulsar's dependencies name these repositories, though all that is needed is in the default one.
const unusedRepositories = ['confluent', 'maven.restlet.org'];

/** A Maven project that does nothing but depend on these jars. */
export function pom({ jars, bom, without = [] }: Jars): string {
  const exclusions = tag('exclusions', ...without.map((id) => tag('exclusion', coordinates(id))));
  const imports = bom ? [tag('dependency', coordinates(bom), tag('type', 'pom'), tag('scope', 'import'))] : [];
  const off = ['releases', 'snapshots'].map((kind) => tag(kind, tag('enabled', 'false')));
  const repository = (id: string) => tag('repository', tag('id', id), tag('url', 'file:///nonexistent'), ...off);
  return tag(
    'project',
    tag('modelVersion', '4.0.0'),
    coordinates('redeliver:broker:1'),
    tag('repositories', ...unusedRepositories.map(repository)),
    tag('dependencyManagement', tag('dependencies', ...imports)),
    tag('dependencies', ...jars.map((id) => tag('dependency', coordinates(id), exclusions))),
  );
}

function coordinates(id: string): string {
  const [group = '', artifact = '', version] = id.split(':');
  return tag('groupId', group) + tag('artifactId', artifact) + (version ? tag('version', version) : '');
}

function tag(name: string, ...children: string[]): string {
  return `<${name}>${children.join('')}</${name}>`;
}
