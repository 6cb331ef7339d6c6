import { paginateListQueues, SQS } from '@aws-sdk/client-sqs';
import { headersFor, post, refusal, serveSqs } from './server.ts';

/** The queues of an AWS account whose names start with one prefix. */
export class Account {
  readonly #client: SQS;
  readonly #address: URL;
  readonly #prefix: string;
  /** SQS may take a minute to list a new queue. */
  readonly #created = new Set<string>();

  /** The credentials are the AWS SDK's, from the environment or the profile. */
  constructor(region: string, endpoint: string | undefined, prefix: string) {
    this.#client = new SQS({ region, endpoint });
    this.#address = this.#client.config.endpointProvider({ Region: region, Endpoint: endpoint }).url;
    this.#prefix = prefix;
  }

  /**
   * The suite cuts connections and kills processes, so it needs SQS on a loopback port. This signs what arrives there
   * and sends it on, unless it is for a queue outside the prefix.
   */
  relay(): ReturnType<typeof serveSqs> {
    return serveSqs(async ({ action, queue, input }) => {
      if (!queue.startsWith(this.#prefix)) {
        throw refusal('AccessDenied', `The suite may only use queues whose names start with ${this.#prefix}.`, 403);
      }
      const { protocol, hostname, host, pathname: path } = this.#address;
      const body = JSON.stringify(input);
      const request = { method: 'POST', protocol, hostname, path, body, headers: { ...headersFor(action), host } };
      const { headers } = await (await this.#client.config.signer()).sign(request);
      const output = await post(this.#address, headers, body);
      if (action === 'CreateQueue') this.#created.add(output.QueueUrl);
      return output;
    });
  }

  async queues(): Promise<string[]> {
    const urls = new Set(this.#created);
    const pages = paginateListQueues({ client: this.#client, pageSize: 1000 }, { QueueNamePrefix: this.#prefix });
    for await (const { QueueUrls = [] } of pages) for (const url of QueueUrls) urls.add(url);
    return [...urls];
  }

  /** Resolves to the queues that could not be deleted, each with the reason. */
  async cleanUp(): Promise<string[]> {
    const left: string[] = [];
    for (const QueueUrl of await this.queues()) {
      await this.#client.deleteQueue({ QueueUrl }).catch(({ name, message }: Error) => {
        if (name !== 'QueueDoesNotExist') left.push(`${QueueUrl} (${message})`);
      });
    }
    return left;
  }
}
