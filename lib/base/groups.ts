/** Adds an item to the list that a map keeps under a key. */
export function addTo<K, V>(groups: Map<K, V[]>, key: K, item: V): void {
  if (!groups.get(key)?.push(item)) groups.set(key, [item]);
}
