const AT_ONCE = 4;

/** Maps `items` a few at a time, keeping their order. After a failure no further one starts. */
export async function inParallel<T, R>(items: T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  let next = 0;
  const worker = async (): Promise<void> => {
    try {
      for (let at; (at = next++) < items.length;) results[at] = await work(items[at]!);
    } finally {
      next = items.length;
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
  return results;
}
