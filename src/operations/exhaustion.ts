/** What a system can run out of. */
export type Resource = "memory" | "disk";

const SIGNS: readonly (readonly [Resource, RegExp])[] = [
  ["disk", /\b(ENOSPC|EDQUOT|EFBIG)\b|no space left on device|dis[kc] quota exceeded|file too large/i],
  ["disk", /out of disk|disk is full|max_temp_directory_size/i],
  // C, C++, Rust, Java and Python, then V8, Kuzu and Redis.
  ["memory", /\bENOMEM\b|cannot allocate memory|bad_alloc|memory allocation of \d+ bytes failed|MemoryError/i],
  ["memory", /out of memory|array buffer allocation failed|buffer pool is full|OOM command not allowed/i],
  // A JVM that cannot start.
  ["memory", /too small (maximum|initial) heap|GC triggered before VM initialization|could not reserve enough space/i],
  ["memory", /insufficient memory for the Java Runtime/],
];

/** What a system's message says that it ran out of. The disk comes first: a failed spill is often told as both. */
export function exhaustionIn(message: string): Resource | undefined {
  return SIGNS.find(([, sign]) => sign.test(message))?.[0];
}
