// What the protocol's extensions, and MCP Apps above all, add to an offer.
import { definitionOf, hasMembers, normalFormOf, type Offer, type OfferKind } from './forms.js';

type Meta = Record<string, unknown>;

export const APPS = 'io.modelcontextprotocol/ui';
export const TASKS = 'io.modelcontextprotocol/tasks';
export const APP_MIME_TYPE = 'text/html;profile=mcp-app';

/** The keys of `_meta` that clients act on. Others, such as a framework's tags, are neither approved nor passed on. */
const CLIENT_KEY = /^(?:ui$|(?:ui|anthropic|openai)\/)/;
/** Older spellings of `ui.resourceUri`. */
const FLAT_URI_KEYS = ['ui/resourceUri', 'openai/outputTemplate'];

export function metaOf({ _meta }: Meta): Meta | undefined {
  const kept = hasMembers(_meta) ? Object.entries(_meta).filter(([key]) => CLIENT_KEY.test(key)) : [];
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

export const withMetaOf = (definition: Offer, _meta: Meta | undefined): Offer =>
  _meta ? { ...definition, _meta } : definition;

/** The definition, and the part of `_meta` that is approved with it. */
export const wholeDefinitionOf = (kind: OfferKind, offer: Offer): Offer =>
  withMetaOf(definitionOf(kind, offer), metaOf(offer));

const uiOf = ({ _meta }: Meta): Meta | undefined => (hasMembers(_meta) && hasMembers(_meta.ui) ? _meta.ui : undefined);

function isVisibleTo(audience: string, tool: Meta): boolean {
  const visibility = uiOf(tool)?.visibility;
  return visibility == null || [visibility].flat().includes(audience);
}

export const isForModel = (tool: Meta): boolean => isVisibleTo('model', tool);
export const isForApps = (tool: Meta): boolean => isVisibleTo('app', tool);

/** For a tool that is kept from the model, a `_meta` that says so and holds none of the server's text. */
export const hidingMetaOf = (tool: Meta): Meta | undefined =>
  isForModel(tool) ? undefined : { ui: { visibility: isForApps(tool) ? ['app'] : [] } };

/** The objects and keys under which a tool or a result names its app's resource. */
export function appUriPlaces(holder: Meta): [holder: Meta, key: string][] {
  const { _meta } = holder;
  if (!hasMembers(_meta)) return [];
  const places = FLAT_URI_KEYS.map((key): [Meta, string] => [_meta, key]);
  places.push([uiOf(holder) ?? {}, 'resourceUri']);
  return places.filter(([fields, key]) => typeof fields[key] === 'string');
}

export const appUrisOf = (tool: Meta): string[] => appUriPlaces(tool).map(([fields, key]) => String(fields[key]));

export const usesApps = (tool: Meta): boolean => uiOf(tool) !== undefined || appUrisOf(tool).length > 0;

/** An observed offer holds here the other definition that clients with extensions are given under its name. */
export const extendedFormOf = ({ withExtensions, name }: Offer): Offer | undefined =>
  hasMembers(withExtensions) ? { ...withExtensions, name } : undefined;

export function bothForms(offer: Offer): Offer[] {
  const extended = extendedFormOf(offer);
  if (!extended) return [offer];
  const { withExtensions: _, ...plain } = offer;
  return [extended, plain];
}

export const hasExtensions = (offer: Offer): boolean => !!(metaOf(offer) ?? extendedFormOf(offer));

/** Each way in which one client may be shown an observed offer. Many servers give `_meta` only to those that use it. */
export const formsShown = (kind: OfferKind, offer: Offer): Offer[] =>
  hasExtensions(offer) ? bothForms(offer).flatMap((form) => [form, definitionOf(kind, form)]) : [offer];

export function normalMetaOf(offer: Offer): Meta | undefined {
  const meta = metaOf(offer);
  const ui = uiOf(offer);
  return Array.isArray(ui?.visibility) ? { ...meta, ui: { ...ui, visibility: ui.visibility.toSorted() } } : meta;
}

/** All that a review of the offer is about, in its normal form. */
export function reviewedFormOf(kind: OfferKind, offer: Offer): Offer {
  const normal = (form: Offer): Offer => withMetaOf(normalFormOf(kind, form), normalMetaOf(form));
  const extended = extendedFormOf(offer);
  return extended ? { ...normal(offer), withExtensions: normal(extended) } : normal(offer);
}
