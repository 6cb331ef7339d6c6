import { type Finding, notChecked, type Route } from '@redeliver/core/driver';
import { withDeadline } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { check, groupNamed, typeOfCode } from '../errors.ts';
import type { Cluster } from '../protocol/cluster.ts';
import { readCommits } from '../protocol/commits.ts';
import { decodeSubscription } from '../protocol/groups.ts';
import { retrying } from '../protocol/retrying.ts';
import { topicsOf } from './names.ts';

const TIMEOUT_MS = 15_000;

/** For each of these groups, the topics on whose first partition it has a commit. That finds groups that are stopped. */
function committedOn(broker: Connection, groupIds: readonly string[], topics: readonly string[]) {
  return broker.rawRequest({
    api: 'OffsetFetch',
    versions: [8],
    flexibleFrom: 6,
    write(request) {
      request.structs(groupIds, (groupId) =>
        request.string(groupId).structs(topics, (topic) => request.string(topic).length(1).int32(0)),
      );
      request.int8(0); // do not wait for transactions
    },
    read(response, throttled) {
      throttled(response.int32());
      const groups = response.structs(() => {
        const groupId = response.string();
        const committed = readCommits(response).filter(({ offset }) => offset >= 0);
        const errorCode = response.int16();
        // It may have been deleted since it was listed.
        if (typeOfCode(errorCode) !== 'GROUP_ID_NOT_FOUND') check(errorCode, groupNamed(groupId));
        return [groupId, committed.map(({ topic }) => topic)] as const;
      });
      return new Map(groups);
    },
  });
}

/** Which of these topics each group that this broker coordinates reads. */
async function readersAt(broker: Connection, topics: readonly string[]): Promise<[string, string[]][]> {
  const listed = await broker.request('ListGroups', {});
  check(listed.errorCode, 'The list of consumer groups');
  const consumers = listed.groups.filter(({ protocolType }) => protocolType === 'consumer' || protocolType === '');
  const groupIds = consumers.map(({ groupId }) => groupId);
  if (groupIds.length === 0) return [];
  const { groups } = await broker.request('DescribeGroups', { groupIds });
  // Before Kafka 3.0 that would take a request for each group.
  const committed = (await broker.supports('OffsetFetch', 8)) ? await committedOn(broker, groupIds, topics) : undefined;
  return groups.map(({ groupId, members }) => {
    const subscribed = members.flatMap(({ memberMetadata }) => decodeSubscription(memberMetadata).topics);
    return [groupId, topics.filter((topic) => subscribed.includes(topic) || committed?.get(groupId)?.includes(topic))];
  });
}

/** Finds groups that get this one's retries, as through the pattern /^orders.+/. `own` are the topics that it has created. */
export async function checkOtherReaders(cluster: Cluster, route: Route, own: readonly string[]): Promise<Finding[]> {
  const { source, deadLetters } = topicsOf(route, cluster.settings);
  const look = async () => {
    const brokers = await cluster.brokers();
    return (await Promise.all(brokers.map((each) => readersAt(cluster.shared(each), [source, ...own])))).flat();
  };
  try {
    const readers = await withDeadline(TIMEOUT_MS, undefined, (signal) => retrying(look, signal));
    return readers.flatMap(([groupId, topics]): Finding[] => {
      const ours = topics.filter((topic) => topic !== source);
      // To read only the dead letters is a choice, as for an alert.
      if (groupId === route.group || ours.length === 0 || String(topics) === deadLetters) return [];
      const problem = `${groupNamed(groupId)} also reads "${ours.join('", "')}", so it gets copies of what "${route.group}" has failed on.`;
      const fix = "Narrow that group's topic pattern, or give kafka() a topicPrefix that the pattern does not match.";
      return [{ severity: 'warning', code: 'UNSAFE_TOPOLOGY', problem, fix }];
    });
  } catch (cause) {
    return [notChecked('Which other groups read the retry topics', (cause as Error).message, 'Run doctor again.')];
  }
}
