let judging: Promise<typeof import('../domain/rules/judge.js')> | undefined;

/** CEL takes a while to load, which a gateway without rules is spared. */
export function loadJudging(): NonNullable<typeof judging> {
  judging ??= import('../domain/rules/judge.js');
  return judging;
}
