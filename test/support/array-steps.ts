const WITH_CALLBACK = ["every", "filter", "find", "findIndex", "findLast", "findLastIndex", "flatMap", "map", "some"];

/** The items that the methods of arrays go through during some work. A search inside a loop shows as their square. */
export async function arrayStepsIn(work: () => unknown): Promise<number> {
  let steps = 0;
  const { prototype } = Array;
  const originals = Object.getOwnPropertyDescriptors(prototype);
  for (const name of WITH_CALLBACK) {
    prototype[name] = function (visit, self) {
      return originals[name].value.call(this, (item, at, all) => {
        steps++;
        return visit.call(self, item, at, all);
      });
    };
  }
  for (const name of ["includes", "indexOf"]) {
    prototype[name] = function (...given) {
      steps += originals.indexOf.value.apply(this, given) + 1 || this.length;
      return originals[name].value.apply(this, given);
    };
  }
  try {
    await work();
  } finally {
    for (const name of [...WITH_CALLBACK, "includes", "indexOf"]) prototype[name] = originals[name].value;
  }
  return steps;
}
