/** Reports slow work on stderr every five seconds, in whole lines, so that several can run at once. */
export async function withProgress<T>(label: string, work: () => Promise<T>): Promise<T> {
  const start = Date.now();
  const seconds = () => Math.round((Date.now() - start) / 1000);
  console.error(`${label}…`);
  const timer = setInterval(() => console.error(`${label}: ${seconds()} s`), 5000);
  try {
    const result = await work();
    console.error(`${label}: done in ${seconds()} s`);
    return result;
  } finally {
    clearInterval(timer);
  }
}
