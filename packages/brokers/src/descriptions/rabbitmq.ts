import { type Description, hosts } from '../description.ts';

const version = '4.2.5';

const nodeName = (node: number) => `rabbit${node === 0 ? '' : node + 1}@localhost`;

/** Nodes with no plugins. Settings go into rabbitmq.conf. */
export const rabbitmq: Description<'amqp' | 'distribution' | 'epmd'> = {
  ports: ['amqp', 'distribution', 'epmd'],
  options: [],
  download: { conda: [`rabbitmq-server=${version}`] },
  programs: [],
  image: { name: `rabbitmq:${version}`, user: 'rabbitmq' },
  url: (nodes) => `amqp://guest:guest@${hosts(nodes, 'amqp')}`,
  nodeName: ({ node }) => nodeName(node),
  // Nodes find each other through one port mapper, which must outlive each of them.
  shared: {
    ports: ['epmd'],
    launch: ({ ports }) => ({
      files: {},
      script: `exec epmd -d -address 127.0.0.1 -port ${ports.epmd}`,
      ready: (output) => output.includes('epmd running'),
    }),
  },

  launch({ bind, ports, node }, settings, _, { nodes, secret }) {
    const clustered = nodes.length > 1;
    const config = {
      'listeners.tcp.1': `${bind}:${ports.amqp}`,
      'distribution.listener.interface': '127.0.0.1',
      // Seen from inside a container, no client is on loopback.
      'loopback_users.guest': false,
      'log.console': true,
      'log.console.level': 'warning',
      'log.file': false,
      ...(clustered && {
        'cluster_formation.peer_discovery_backend': 'classic_config',
        ...Object.fromEntries(nodes.map((_, at) => [`cluster_formation.classic_config.nodes.${at + 1}`, nodeName(at)])),
      }),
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
        export RABBITMQ_ENABLED_PLUGINS_FILE="$PWD/enabled_plugins" RABBITMQ_NODENAME=${nodeName(node)}
        export RABBITMQ_DIST_PORT=${ports.distribution} ERL_EPMD_PORT=${ports.epmd} ERL_EPMD_ADDRESS=127.0.0.1
        test -f .erlang.cookie || (umask 077 && echo ${secret} >.erlang.cookie)
        # Peer discovery starts an Erlang node of its own, which does not read rabbitmq.conf.
        export ERL_AFLAGS='-kernel inet_dist_use_interface {127,0,0,1}'
        # Idle schedulers sleep instead of spinning, and the start script hands its process over to the server.
        export RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS='+sbwt none +sbwtdcpu none +sbwtdio none' RUNNING_UNDER_SYSTEMD=true
        # Left to itself, Erlang would start this as a daemon that outlives the broker.
        ${clustered ? '' : 'epmd &'}
        exec rabbitmq-server`,
      ready: (output) => /completed with \d+ plugins/.test(output),
    };
  },
};
