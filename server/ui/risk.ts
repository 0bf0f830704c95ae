/** Whether a tap crosses a red line, by what the UI tree says. The explorer and the gate both ask. */
import {
  CONFIRMING_WORDS,
  HARMLESS_PHRASES,
  LEAVING_WORDS,
  PERMISSION_PACKAGES,
  type RedLine,
  RISK_WORDS,
  SUBMITTING_WORDS,
  VALUED_WORDS,
} from '../../config/words.ts';
import { contains } from '../../stream/graph/edge-fit.ts';
import { isList, isTab, partsOf, type UiNode } from './tree.ts';
import { mentions, plain, without } from './words.ts';

export interface Risk {
  risk: RedLine;
  /** The words on the control. */
  label: string;
}

const BROWSING_WORDS = [...VALUED_WORDS.search, ...VALUED_WORDS.filter];
/** A screen with no more controls than this asks one question, so an icon on it may be the answer. */
const PROMPT_CONTROLS = 4;

/** The tree does not say which of two controls lies on top, so each innermost one under the point counts. */
export function riskAt(nodes: UiNode[], point: { x: number; y: number }): Risk | null {
  const isHit = (node: UiNode): boolean => contains(node.bounds, point);
  const takesTap = (node: UiNode): boolean => node.clickable && !isList(node) && isHit(node);
  const holdsTaker = (node: UiNode): boolean =>
    node.children.some((child) => takesTap(child) || holdsTaker(child));
  const takers = nodes.filter((node) => takesTap(node) && !holdsTaker(node));
  // Web views and some toolkits take taps on what they do not call clickable.
  const hit = takers.length > 0 ? takers : nodes.filter((node) => isHit(node) && !node.children.some(isHit));
  for (const node of hit) {
    const risk = riskOf(node, nodes);
    if (risk) return { risk, label: labelsOf(node).join(' ') || node.id };
  }
  return null;
}

export function leadsBack(node: UiNode): boolean {
  const [label] = labelsOf(node);
  return label ? LEAVING_WORDS.includes(plain(label)) : mentions(node.id, ['back', 'close', 'cancel']);
}

function riskOf(node: UiNode, screen: UiNode[]): RedLine | null {
  if (leadsBack(node) && labelsOf(node).length <= 1) return null;
  const labels = labelsOf(node).join(' | ');
  const own = riskIn(node.editable ? '' : labels) ?? riskIn(node.id);
  // "关注" names a feed as well as following someone.
  if (own) return own === 'account' && isTab(node) ? null : own;
  if (PERMISSION_PACKAGES.test(node.package)) return 'authorisation';
  if (screen.some(({ password }) => password)) return 'sign-in';
  if (node.editable || mentions(`${labels} ${node.id}`, BROWSING_WORDS)) return null;

  const isPrompt = screen.filter(({ clickable }) => clickable).length <= PROMPT_CONTROLS;
  const confirms = mentions(`${labels} ${node.id}`, CONFIRMING_WORDS);
  if (!confirms && !(isPrompt && node.clickable)) return null;
  const asked = screen.filter((each) => !each.editable && (confirms || !isOnControl(each)));
  const question = asked.map(({ label }) => label).join(' | ');
  const handsIn = mentions(labels, SUBMITTING_WORDS) && !mentions(question, BROWSING_WORDS);
  return riskIn(question) ?? (handsIn ? 'publishing' : null);
}

function riskIn(text: string): RedLine | null {
  const rest = without(text, HARMLESS_PHRASES);
  return (Object.keys(RISK_WORDS) as RedLine[]).find((line) => mentions(rest, RISK_WORDS[line])) ?? null;
}

function isOnControl(node: UiNode): boolean {
  return node.clickable || Boolean(node.parent?.clickable);
}

function labelsOf(node: UiNode): string[] {
  return partsOf(node).flatMap(({ label }) => label || []);
}
