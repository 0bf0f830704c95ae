/** How far a command can change the phone. Whatever is not listed here as harmless counts as an action. */
import type { Invocation, Invocations } from './invocations.ts';

/** `restore` gives the user's keyboard back, which even a stopped agent may do. */
export type Access = 'read' | 'restore' | 'action';

const SILENT = new Set(['echo', 'true', 'sleep']);

const READ_ONLY = new Set(
  `base64 cat cut df du egrep getevent getprop grep head id ls md5sum pidof printf ps pwd screencap screenrecord
  sha1sum sha256sum stat tail test [ tr uname uptime wc which whoami`.split(/\s+/),
);

/** Programs that also have writing forms, with the arguments that only read. */
const READING_FORMS = new Map<string, RegExp>([
  ['am', /^(stack list|get-current-user|get-config)$/],
  ['content', /^query /],
  ['date', /^(\+.*)?$/],
  [
    'dumpsys',
    /^(battery$|activity( (activities|top|recents|services|processes)\b|$)|(window|input|input_method|display|SurfaceFlinger|package|power|meminfo|cpuinfo|gfxinfo|notification|accessibility)\b)/,
  ],
  ['export', /^ANDROID_LOG_TAGS=\S*$/],
  ['ime', /^list\b/],
  ['logcat', /^(?!(.* )?(-[a-z]*[cfGP]|--(clear|file|buffer-size|prune)))/],
  ['pm', /^(list|path|dump|resolve-activity|query-activities) /],
  ['settings', /^(get|list) /],
  ['uiautomator', /^dump\b/],
  ['wm', /^(size|density)( -d \d+)?$/],
  ['yadb', /^-(screenshot|layout)\b/],
]);

/** Where agents keep a screenshot or UI dump on its way to the computer. */
const SCRATCH_FILE = /^\/(sdcard|storage\/emulated\/0|data\/local\/tmp)\/[\w.-]+\.(png|jpe?g|raw|xml)$/;

const AGENT_KEYBOARD = /adbkeyboard|uiautomator|\.portal\/|droidbot|io\.appium/i;

/** `isCapture` knows the files that this phone's agent has written screenshots to. */
export function accessOf({ calls, opaque }: Invocations, isCapture: (path: string) => boolean): Access {
  if (opaque || calls.length === 0) return 'action';
  const isScratch = (path: string): boolean => SCRATCH_FILE.test(path) || isCapture(path);
  if (
    calls.some((call) => call.disguised || (call.program !== 'screencap' && !call.writes.every(isScratch)))
  ) {
    return 'action';
  }
  const significant = calls.filter((call) => !SILENT.has(call.program));
  if (significant.every((call) => onlyReads(call, isScratch))) return 'read';
  return significant.every(restoresKeyboard) ? 'restore' : 'action';
}

export function isAgentKeyboard(id: string): boolean {
  return AGENT_KEYBOARD.test(id);
}

/** The keyboard that a call switches to, if it does. */
export function keyboardSetBy({ program, args }: Invocation): string | undefined {
  if (program === 'ime' && args[0] === 'set') return args.at(-1);
  return program === 'settings' && args.slice(0, 3).join(' ') === 'put secure default_input_method'
    ? args[3]
    : undefined;
}

function onlyReads({ program, args, writes }: Invocation, isScratch: (path: string) => boolean): boolean {
  if (writes.some((path) => /^\/(dev|sys|proc)\//.test(path))) return false;
  if (program === 'rm') return args.every((arg) => arg === '-f' || isScratch(arg));
  return READ_ONLY.has(program) || (READING_FORMS.get(program)?.test(args.join(' ')) ?? false);
}

function restoresKeyboard(call: Invocation): boolean {
  const keyboard = keyboardSetBy(call);
  if (keyboard) return !isAgentKeyboard(keyboard);
  const [verb, id = ''] = call.args;
  return call.program === 'ime' && (verb === 'reset' || (verb === 'disable' && isAgentKeyboard(id)));
}
