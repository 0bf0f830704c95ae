/** Takes what was typed on a phone out of an event, for the setting `hideTypedText`. */
import type { Action } from './actions.ts';
import type { Service } from './decode/service.ts';
import type { Event } from './events.ts';
import { HIDDEN_TEXT } from './wording.ts';

/** Any word of a command may be text, so only its kind is kept. */
export function withoutWords(service: Service): Service {
  const kinds = [...new Set(service.gestures.map(({ type }) => type))].join(', ');
  const kind = kinds || (service.screenshot ? 'screenshot' : service.access);
  return { ...service, command: `${kind} ${HIDDEN_TEXT}` };
}

export function withoutText(event: Event): Event {
  if (event.type === 'operator') return { ...event, action: hidden(event.action) };
  if (event.type !== 'step') return event;
  const { action, actions, thought } = event.step;
  // An agent says in its thoughts what it is about to type.
  const step = {
    ...event.step,
    action: hidden(action),
    actions: actions.map(hidden),
    thought: thought && HIDDEN_TEXT,
  };
  return { ...event, step };
}

function hidden(action: Action): Action {
  if (action.type === 'type') return { ...action, text: HIDDEN_TEXT };
  // A PIN may be typed key by key.
  if (action.type === 'key' && /^(NUMPAD_)?\w$|^\d+$/.test(action.key))
    return { ...action, key: HIDDEN_TEXT };
  if (action.type === 'open_url') return { ...action, url: action.url.replace(/[?#].*/s, `?${HIDDEN_TEXT}`) };
  return action.type === 'complete' && action.answer ? { ...action, answer: HIDDEN_TEXT } : action;
}
