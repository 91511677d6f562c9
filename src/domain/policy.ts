import type { Schemas } from '../generated/api.js';
import type { Access } from './access/access.js';
import type { ApprovalRule } from './trust/approval-rules.js';

/** The operator's choices, as the rules need them. */
export interface Policy {
  categories: Schemas['Category'][];
  /** By namespace, with `*` for the rest. */
  defaultAccess: Record<string, Access>;
  gatewayUrl: string | undefined;
  editorClient?: Schemas['EditorClient'];
  /** The console's client at the provider, where Lookout signs nobody in itself. */
  consoleClient?: { issuer: string; clientId: string };
  /** Each group of synonyms holds phrases that mean the same. */
  search: { synonyms: string[][]; cutOff: number; strongFrom: number; learn: boolean; keepsGoals: boolean };
  quotas: { waitingVersions: number; waitingMebibytes: number; storedMebibytes: number };
  approvalRules: ApprovalRule[];
  renewAfterDays: number | undefined;
  /** Undefined where no advisory service is configured. */
  advisoryIntervalSeconds: number | undefined;
  probeIntervalSeconds: number;
  /** `suspend` also holds a name on major drift; `report` never holds one or takes its production approval. */
  drift: 'enforce' | 'suspend' | 'report';
  /** Why a URL will not be probed, if it will not. */
  probeRefusal: (url: string) => string | undefined;
}
