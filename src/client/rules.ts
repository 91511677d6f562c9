// The calls about call rules, confirmations and requests for access.
import type { Schemas } from '../generated/api.js';
import { type Answer, type CallOptions, data, type Items, type Query, walk, X } from './calls.js';
import { Identities } from './identities.js';

export class Rules extends Identities {
  listRules(call?: CallOptions): Answer<'CallRuleList'> {
    return data(this.read(call).GET(`${X}/rules`));
  }

  getRule(id: string, call?: CallOptions): Answer<'CallRule'> {
    return data(this.read(call).GET(`${X}/rules/{id}`, { params: { path: { id } } }));
  }

  putRule(id: string, body: Schemas['CallRuleRequest'], call?: CallOptions): Answer<'CallRule'> {
    return data(this.write(call).PUT(`${X}/rules/{id}`, { params: { path: { id } }, body }));
  }

  deleteRule(id: string, call?: CallOptions): Answer<'CallRule'> {
    return data(this.write(call).DELETE(`${X}/rules/{id}`, { params: { path: { id } } }));
  }

  testRules(body: Schemas['RuleTest'], call?: CallOptions): Answer<'RuleTestResult'> {
    return data(this.read(call).POST(`${X}/rule-tests`, { body }));
  }

  getRuleUsage(query: Query<'getRuleUsage'> = {}, call?: CallOptions): Answer<'RuleUsage'> {
    return data(this.read(call).GET(`${X}/usage/rules`, { params: { query } }));
  }

  getOwnRules(body: Schemas['OwnRulesRequest'], call?: CallOptions): Answer<'OwnRules'> {
    return data(this.read(call).POST(`${X}/own-rules`, { body }));
  }

  getSeen(call?: CallOptions): Answer<'Seen'> {
    return data(this.read(call).GET(`${X}/seen`));
  }

  async noteSeen(body: Schemas['SeenNote'], call?: CallOptions): Promise<void> {
    await this.write(call, { answersNothing: true }).POST(`${X}/seen`, { body });
  }

  async reportCalls(body: Schemas['CallReport'], call?: CallOptions): Promise<void> {
    await this.write(call, { answersNothing: true }).POST(`${X}/usage/calls`, { body });
  }

  listConfirmations(call?: CallOptions): Answer<'ConfirmationList'> {
    return data(this.read(call).GET(`${X}/confirmations`));
  }

  claimConfirmation(body: Schemas['ConfirmationClaim'], call?: CallOptions): Answer<'ConfirmationStanding'> {
    return data(this.write(call).POST(`${X}/confirmations`, { body }));
  }

  getConfirmation(id: string, call?: CallOptions): Answer<'Confirmation'> {
    return data(this.read(call).GET(`${X}/confirmations/{id}`, { params: { path: { id } } }));
  }

  decideConfirmation(id: string, body: Schemas['ConfirmationDecision'], call?: CallOptions): Answer<'Confirmation'> {
    return data(this.write(call).PUT(`${X}/confirmations/{id}`, { params: { path: { id } }, body }));
  }

  requestAccess(serverName: string, body: Schemas['AccessReason'], call?: CallOptions): Answer<'ServerAccessRequest'> {
    return data(
      this.write(call).POST(`${X}/servers/{serverName}/access-requests`, { params: { path: { serverName } }, body }),
    );
  }

  listAccessRequests(query: Query<'listAccessRequests'> = {}, call?: CallOptions): Answer<'AccessRequestPage'> {
    return data(this.read(call).GET(`${X}/access-requests`, { params: { query } }));
  }

  iterateAccessRequests(query: Query<'listAccessRequests'> = {}, call?: CallOptions): Items<'ServerAccessRequest'> {
    return walk('requests', query, (page) => this.listAccessRequests(page, call));
  }

  decideAccessRequest(
    id: number,
    body: Schemas['AccessRequestDecision'],
    call?: CallOptions,
  ): Answer<'ServerAccessRequest'> {
    return data(this.write(call).PUT(`${X}/access-requests/{id}`, { params: { path: { id } }, body }));
  }
}
