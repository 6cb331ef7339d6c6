// transientErrors, against what database and cache clients really throw when their server or its connection fails.
import { startProxy } from '@redeliver/conformance/proxy';
import { Redis } from 'ioredis';
import { MongoClient } from 'mongodb';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { createClient } from 'redis';
import { afterAll, beforeAll, describe, it, onTestFinished } from 'vitest';
import { startServer } from './servers.ts';
import { notRetried, retried } from './transient.ts';

const host = '127.0.0.1';
const ignore = () => {};

/** Runs a server for the enclosing tests. Returns what puts a new proxy in front of it, for one test. */
function proxied(name) {
  let server: Awaited<ReturnType<typeof startServer>>;
  beforeAll(async () => {
    server = await startServer(name);
  });
  afterAll(() => server?.stop());
  return async () => {
    const proxy = await startProxy(server.port);
    onTestFinished(() => proxy.close());
    return proxy;
  };
}

/** Each of two transactions takes one row and then asks for the other's. It rejects as the victim does. */
async function deadlock(one, other, table) {
  const lock = (client, id) => client.query(`select * from ${table} where id = ${id} for update`);
  for (const [id, client] of [one, other].entries()) {
    await client.query('begin');
    await lock(client, id);
  }
  await Promise.all([lock(one, 1), lock(other, 0)]);
}

describe('pg', () => {
  const newProxy = proxied('postgresql');
  const connect = async ({ port }, options = {}) => {
    const client = new pg.Client({ host, port, user: 'postgres', ...options }).on('error', ignore);
    await client.connect();
    return client;
  };

  it('a terminated backend, a cut connection, and the next query on each', async () => {
    const proxy = await newProxy();
    const [terminated, cut] = [await connect(proxy), await connect(proxy)];
    await retried(terminated.query('select pg_terminate_backend(pg_backend_pid())'));
    const sleeping = retried(cut.query('select pg_sleep(30)'));
    proxy.refuse();
    await sleeping;
    for (const client of [terminated, cut]) await retried(client.query('select 1'));
    await retried(connect(proxy));
  });

  it('a deadlock, a lock that is taken, and a serialization failure', async () => {
    const proxy = await newProxy();
    const [one, other, late] = await Promise.all([1, 2, 3].map(() => connect(proxy)));
    await one.query('create table rows as select generate_series(0, 2) as id');
    await late.query('begin isolation level serializable; select * from rows');
    await one.query('update rows set id = 3 where id = 2');
    await retried(late.query('update rows set id = 4 where id = 2'));
    await retried(deadlock(one, other, 'rows'));
    await retried(late.query('rollback; begin; lock table rows nowait'));
  });

  it('timeouts of a statement, a query, a connection and a pool', async () => {
    const proxy = await newProxy();
    for (const timeout of [{ statement_timeout: 50 }, { query_timeout: 50 }])
      await retried((await connect(proxy, timeout)).query('select pg_sleep(30)'));
    proxy.stall();
    await retried(connect(proxy, { connectionTimeoutMillis: 50 }));
    const pool = new pg.Pool({ host, port: proxy.port, user: 'postgres', max: 1, connectionTimeoutMillis: 50 });
    await Promise.all([1, 2, 3].map(() => retried(pool.query('select 1'))));
  });

  it('but no mistake in a query or its data', async () => {
    const client = await connect(await newProxy());
    await notRetried(client.query('selec'));
    await notRetried(client.query('create table once (id int primary key); insert into once values (1), (1)'));
  });
});

describe('mysql2', () => {
  const newProxy = proxied('mysql');
  const connect = async ({ port }, options = {}) => {
    const connection = await mysql.createConnection({ host, port, user: 'root', multipleStatements: true, ...options });
    return connection.on('error', ignore);
  };

  it('a lost or killed connection, and the next query on it', async () => {
    const proxy = await newProxy();
    const [killed, cut] = [await connect(proxy), await connect(proxy)];
    await retried(killed.query('kill connection_id()'));
    const sleeping = retried(cut.query('select sleep(30)'));
    proxy.refuse();
    await sleeping;
    for (const connection of [killed, cut]) await retried(connection.query('select 1'));
    await retried(connect(proxy));
  });

  it('a deadlock and a lock wait, but no duplicate', async () => {
    const proxy = await newProxy();
    const [one, other, late] = await Promise.all([1, 2, 3].map(() => connect(proxy)));
    await one.query('create database shop; create table shop.t (id int primary key); insert shop.t values (0), (1)');
    await notRetried(one.query('insert shop.t values (0)'));
    await retried(deadlock(one, other, 'shop.t'));
    await retried(late.query('set innodb_lock_wait_timeout = 1; delete from shop.t'));
  });

  it('timeouts, and a pool that is full', async () => {
    const proxy = await newProxy();
    await retried((await connect(proxy)).query({ sql: 'select sleep(30)', timeout: 50 }));
    await retried((await connect(proxy)).query('select /*+ max_execution_time(50) */ sleep(30) from mysql.user'));
    const pool = mysql.createPool({
      host,
      port: proxy.port,
      user: 'root',
      connectionLimit: 1,
      waitForConnections: false,
    });
    await pool.getConnection();
    await retried(pool.query('select 1'));
    proxy.stall();
    await retried(connect(proxy, { connectTimeout: 50 }));
  });
});

describe('mongodb', () => {
  const newProxy = proxied('mongodb');
  const collectionAt = ({ port }, options = {}) => {
    const client = new MongoClient(`mongodb://${host}:${port}`, {
      directConnection: true,
      retryReads: false,
      ...options,
    });
    onTestFinished(() => client.close());
    return client.db('shop').collection('orders');
  };
  const failNext = ({ db }, data) =>
    db
      .admin()
      .command({ configureFailPoint: 'failCommand', mode: { times: 1 }, data: { failCommands: ['find'], ...data } });

  it('a closed connection, a new primary, a shutdown, a write conflict and a time limit, but no duplicate', async () => {
    const orders = collectionAt(await newProxy(), { heartbeatFrequencyMS: 500 });
    for (const data of [{ closeConnection: true }, ...[10_107, 11_600, 112, 50].map((errorCode) => ({ errorCode }))]) {
      await failNext(orders, data);
      await retried(orders.findOne());
    }
    await notRetried(orders.insertMany([{ _id: 1 }, { _id: 1 }]));
  });

  it('a server that is silent or down', async () => {
    const orders = collectionAt(await newProxy());
    await failNext(orders, { blockConnection: true, blockTimeMS: 2000 });
    await retried(collectionAt(await newProxy(), { socketTimeoutMS: 200 }).findOne());
    const proxy = await newProxy();
    proxy.refuse();
    await retried(collectionAt(proxy, { serverSelectionTimeoutMS: 100 }).findOne());
  });
});

describe('Redis', () => {
  const newProxy = proxied('redis');

  it('ioredis: a timeout, and a lost connection with or without reconnecting, but no wrong command', async () => {
    const proxy = await newProxy();
    const connect = async (options) => {
      const client = new Redis({ host, port: proxy.port, lazyConnect: true, ...options }).on('error', ignore);
      onTestFinished(() => client.disconnect());
      await client.connect();
      return client;
    };
    const options = [{ maxRetriesPerRequest: 0 }, { retryStrategy: null }];
    const clients = await Promise.all(options.map(connect));
    const unqueued = await connect({ enableOfflineQueue: false });
    await notRetried(unqueued.call('nonsense'));
    const impatient = await connect({});
    impatient.options.commandTimeout = 50;
    await retried(impatient.blpop('empty', 0));

    const waiting = clients.map((client) => retried(client.blpop('empty', 0)));
    const closed = new Promise((resolve) => unqueued.once('close', resolve));
    proxy.refuse();
    await Promise.all([...waiting, closed]);
    await retried(unqueued.get('key'));
  });

  it('redis: a lost connection, the next command, and a replica, but no wrong command', async () => {
    const proxy = await newProxy();
    const connect = async (options = {}, socket = {}) => {
      const client = createClient({ ...options, socket: { host, port: proxy.port, ...socket } }).on('error', ignore);
      onTestFinished(() => void (client.isOpen && client.destroy()));
      return client.connect();
    };
    const clients = [await connect({ disableOfflineQueue: true }), await connect({}, { reconnectStrategy: false })];
    const [first] = clients;
    await notRetried(first.sendCommand(['nonsense']));
    // As after a failover. The proxy stands in for the new primary.
    await first.replicaOf(host, proxy.port);
    await retried(first.set('key', 'value'));
    await first.sendCommand(['replicaof', 'no', 'one']);

    const waiting = clients.map((client) => retried(client.blPop('empty', 0)));
    await new Promise(setImmediate);
    proxy.refuse();
    await Promise.all(waiting);
    for (const client of clients) await retried(client.get('key'));
    await retried(connect({}, { reconnectStrategy: false }));
  });
});
