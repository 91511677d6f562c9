/** What a model is told beside a weak fit, at `/mcp` and by the gateways. */
export const WEAK_FIT_ADVICE =
  'Probably no server serves this goal. These are only the nearest: say so rather than guess.';
