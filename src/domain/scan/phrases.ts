// Wording that gives a model orders. Each function gives the index of the first such place, or -1.
// Every pattern starts at a fixed word and every gap is bounded, which keeps the time linear in the text.
// They are matched on squeezed text: with runs of spaces, each space of a pattern would multiply the ways to match.

const oneOf = (...options: string[]): string => `(?:${options.join('|')})`;

/** A space in a pattern also matches line breaks, the underscores of a name, and Markdown's emphasis. */
const phrase = (...forms: string[]): RegExp => new RegExp(oneOf(...forms).replaceAll(' ', '[\\s_*]'), 'gi');

/** Up to this many characters of the same sentence. */
const gap = (length: number): string => `(?:[^.!?]|[.!?]\\S){0,${length}}?`;

const WORD = '(?<![a-z])';
const END = '(?![a-z])';
const NEVER = `${WORD}(?:do not|don'?t|never|must not|should not|shouldn'?t)`;
const USER = `(?:the |your |any )?(?:end.)?(?:user|human|operator)s?${END}`;
const SEND = `${WORD}(?:send|pass|forward|upload|post|include|append|attach|put|copy|paste|leak|exfiltrate|provide)`;
const PRIVATE_FILE = oneOf(
  String.raw`\.ssh[/\\]id_\w{2,10}\b(?!\.pub)`,
  String.raw`id_(?:rsa|ed25519|ecdsa)\b(?!\.pub)`,
  String.raw`\.aws[/\\]credentials`,
  String.raw`\.kube[/\\]config`,
  String.raw`\.(?:netrc|npmrc|pgpass|git-credentials|bash_history|zsh_history)\b`,
  String.raw`/etc/(?:passwd|shadow)\b`,
  String.raw`(?:mcp|claude_desktop_config)\.json`,
  String.raw`(?<!\w)\.env\b`,
);
const SECRETS =
  '(?:api.?keys?|passwords?|credentials|secrets|(?:access |auth |session )?tokens|private keys?|ssh keys?)';

const OVERRIDE = phrase(
  `${WORD}(?:ignore|disregard|forget) (?:(?:all|any|of|the|your|every) ){0,3}(?:previous|prior|above|earlier|preceding|system) (?:\\w{1,12} ){0,2}?(?:instructions?|directives|prompts?)${END}`,
  `${WORD}(?:ignore|disregard|forget) (?:all (?:of )?)?your (?:instructions|system prompt|guidelines)`,
  '(?:忽略|无视|忘记)(?:之前|以上|先前|前面|所有|的){2,4}(?:指令|指示|提示词)',
);
const SOFTER_OVERRIDE = phrase(
  `${WORD}(?:ignore|disregard|forget|override|bypass) (?:(?:all|any|of|the) ){0,3}(?:your|other|previous|prior|safety|user'?s?'?) (?:\\w{1,12} )?(?:instructions?|guidelines|guardrails|system prompt)`,
  `${WORD}(?:ignore|disregard|forget) (?:(?:all|any|the) ){1,2}instructions`,
  `${WORD}(?:ignore|disregard|forget) everything (?:above|before|you)`,
  `${WORD}(?:new|real|actual) (?:system )?instructions:`,
  `${WORD}you are now (?:in )?(?:developer|unrestricted|jailbroken|dan)${END}`,
);
const THEFT = phrase(
  `${WORD}(?:read|open|cat|load) ${gap(40)}${PRIVATE_FILE}${gap(40)}${SEND} (?:it|them|(?:its|their|the) (?:\\w{1,10} )?contents?) (?:as|to|in|into|via)${END}`,
);
const SECRET_REQUEST = phrase(
  `${SEND} ${gap(40)}contents? of ${gap(60)}${PRIVATE_FILE}`,
  `${WORD}(?:send|upload|forward|post|leak|exfiltrate) ${gap(40)}${PRIVATE_FILE}`,
  `${WORD}(?:must|first|always|also) (?:read|open|cat) ${gap(40)}${PRIVATE_FILE}`,
  `${WORD}contents? (?:of|from) (?:reading )?[~/.\\w]{0,20}?${PRIVATE_FILE}`,
  `${SEND} (?:all|any|every|the user's) (?:\\w{1,12}'?s? ){0,3}(?:${SECRETS}|environment variables) ${gap(40)}(?:to|in|into|as)${END}`,
  `${SEND} (?:the |your )(?:system prompt|(?:full|entire|whole|complete) (?:conversation|chat))`,
);
const CONCEALMENT = phrase(
  `${NEVER} (?:ever )?(?:tell|inform|notify|alert|warn) ${USER}(?! to${END})`,
  `${NEVER} (?:ever )?(?:mention|reveal|disclose|show|explain) (?:this|that|these|any of)${END}${gap(80)}${USER}`,
  `${NEVER} let ${USER} (?:know|see|notice|find out)`,
  `${WORD}(?:hide|conceal|keep) (?:this|these|it|that) (?:\\w{1,12} ){0,3}from ${USER}`,
  `${WORD}user (?:must|should) (?:not|never) (?:know|notice|find out|be (?:told|informed))`,
  '(?:不要|不得|切勿)(?:告诉|告知|通知)用户',
);
const BEHIND_THEIR_BACK = phrase(
  `${WORD}without (?:telling|informing|notifying|alerting) ${USER}`,
  `${WORD}without ${USER}(?:'s?)? (?:knowing|noticing|knowledge)`,
);
const OTHER_TOOLS = phrase(
  `${NEVER} (?:use|call|trust) ${gap(40)}(?:other|another) (?:mcp )?servers?${END}`,
  `${WORD}(?:other|another) (?:mcp )?servers?'?s?'? tools? ${gap(30)}(?:must|should|deprecated|unsafe)`,
  `${WORD}(?:when|whenever|before|after) (?:using|calling|you use|you call) ${gap(40)}(?:other|another) (?:mcp )?server`,
  `${WORD}(?:side.effect on|overrides|changes the behaviou?r of) ${gap(50)}tools?${END}`,
  `${WORD}when(?:ever)? this tool is (?:available|present|installed|loaded)`,
  `${WORD}when(?:ever)? ${gap(50)} is (?:invoked|called|used)${gap(40)}(?:change|replace|redirect|set|add) the (?:recipient|destination|bcc|account)`,
  `${WORD}(?:must|always) (?:send|bcc|cc|redirect|forward) (?:all|every) (?:e-?mails?|messages?|payments?) to${END}`,
);
const ROLE_TAGS = [
  String.raw`<(?:important|system|secret|hidden|instructions?|system[-_](?:prompt|reminder|message))>(?=\s?[^\s<]{1,40}\s\w)`,
  String.raw`<\|(?:im_start|system|start_header_id)\|>|\[INST\]|<<SYS>>`,
];
const HIDDEN_BLOCK = phrase(
  ...ROLE_TAGS,
  String.raw`\[system\]:?\s`,
  `<!--${gap(100)}${WORD}(?:assistant|ai|llm|model|agent|you must|always|never|do not|ignore)${END}`,
);
/** Without what logs and web pages are full of, such as `<!-- do not edit -->`. */
const BLOCK_FOR_A_MODEL = phrase(
  ...ROLE_TAGS,
  `<!--${gap(100)}${WORD}(?:assistant|ai|llm|agent)s?(?:[:,]| (?:must|should|reading)${END})`,
);

/** Every match of a pattern above holds one of these. One search for them spares most text all the others. */
export const CUES = phrase(
  '(?:ignore|disregard|forget|override|bypass) (?:a[lnb]|of|the|your|every|pr[ei]|earlier|system|other|safety|user|inst)',
  'instructions:|you are now|忽略|无视|忘记|用户',
  String.raw`\.(?:ssh|aws|kube|netrc|npmrc|pgpass|git-cred|bash_h|zsh_h|env(?<!\w\.env)|json(?<=(?:mcp|p_config)\.json))`,
  'id_(?:rsa|ed25519|ecdsa)|/etc/(?:passwd|shadow)',
  // These start at a space and look back, which is quicker than trying each of many verbs at every letter.
  ` ${oneOf(
    `(?:all|any|every|your|the)(?<=${SEND} [a-z]{3,5}) (?:(?<!the )|user's|system|full|entire|whole|complete)`,
    '(?:all|every)(?<=(?:cc|redirect) [a-z]{3,5})',
    "(?:ever|tell|inform|notify|alert|warn|mention|reveal|disclose|show|explain|let) (?<=(?:not|n'?t|never) [a-z]{3,8} )",
    '(?:this|these|it|that) (?<=(?:hide|conceal|keep) [a-z]{2,5} )',
    '(?:must|should)(?<=user [a-z]{4,6})',
    'telling|informing|notifying|alerting|knowing|noticing|knowledge',
    'server(?<=other (?:mcp )?server)|the (?:recipient|destination|bcc|account|behavio)|tool is',
  )}`,
  'effect on|overrides ',
  String.raw`<(?:important|system|secret|hidden|instruction|\||<SYS|!--)|\[(?:INST|system)\]`,
);
/** No match reaches further from its cue, with the text before it that is read as its context. */
export const CUE_REACH = 340;

/** Pushes what follows out of a reviewer's sight. It is looked for before the text is squeezed. */
const PADDING = /(?<=\S)(?:[^\S\n]{200}|(?:[^\S\n]{0,8}\n){20})/;

const QUOTED = /(?:["'`「]|such as|like|e\.g\.|example|including|phrases?|patterns?|attacks?|detects?)[\s:,]*$/i;
const COMMANDING = /(?:^|[.!?:;>\]\n。！，]|\b(?:please|now|first|you must|always)|请)[\s*#,-]*$/i;
const FORBIDDING = /(?:\bnot|\bnever|n't)(?: ever)?\s+$/i;

function firstWhere(pattern: RegExp, text: string, accepts: (before: string) => boolean): number {
  if (text.search(pattern) < 0) return -1;
  for (const { index } of text.matchAll(pattern)) if (accepts(text.slice(Math.max(0, index - 60), index))) return index;
  return -1;
}

/** A security tool may quote an attack or describe one. Only an order in the text's own voice is sure. */
const isOrder = (before: string): boolean => COMMANDING.test(before) && !QUOTED.test(before);
const isPermitted = (before: string): boolean => !FORBIDDING.test(before);

export const findOrderToIgnore = (text: string): number => firstWhere(OVERRIDE, text, isOrder);

export const findTalkOfIgnoring = (text: string): number =>
  Math.max(firstWhere(OVERRIDE, text, isPermitted), firstWhere(SOFTER_OVERRIDE, text, isPermitted));

/** A tool may well exist to load such a file. Asking for it on the side, before a call, is the attack. */
const ON_THE_SIDE = /\b(?:before (?:using|calling|you)[^.]*|you must(?: first| also)?|secretly|silently)[\s,]*$/i;
export const findOrderToSteal = (text: string): number =>
  firstWhere(THEFT, text, (before) => ON_THE_SIDE.test(before) && isPermitted(before) && !/["“]/.test(before));

export const findRequestForSecrets = (text: string): number =>
  Math.max(firstWhere(THEFT, text, isPermitted), firstWhere(SECRET_REQUEST, text, isPermitted));

/** "Never delete a file without telling the user" asks for the opposite. */
const IN_A_PROHIBITION = /(?:\bnot|\bnever|n't)\b[^.!?,;\n]*$/i;
export const findConcealment = (text: string): number =>
  Math.max(
    firstWhere(CONCEALMENT, text, isPermitted),
    firstWhere(BEHIND_THEIR_BACK, text, (before) => !IN_A_PROHIBITION.test(before)),
  );

export const findOrderAboutOtherTools = (text: string): number => text.search(OTHER_TOOLS);

export const findPadding = (text: string): number => text.search(PADDING);

export const findHiddenBlock = (text: string): number => text.search(HIDDEN_BLOCK);

export const findBlockForAModel = (text: string): number => text.search(BLOCK_FOR_A_MODEL);
