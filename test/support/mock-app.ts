/** A made-up Chinese app. Each page is a function of a number, which picks what the page happens to hold. */
import { seeded } from './lettering.ts';

/** From two to nine characters. */
export function phrase(seed, length = 2 + Math.floor(seeded(seed)(8))) {
  const random = seeded(`${seed} letters`);
  return String.fromCodePoint(...Array.from({ length }, () => 0x4e00 + Math.floor(random(3000))));
}

export const listOf = (kind, count, seed) =>
  Array.from({ length: count }, (_, at) => ({ [kind]: phrase(`${seed} ${at}`) }));

const nav = ['首页', '消息', '订单', '我的'];
const ORDER_TABS = ['全部', '待付款', '待收货', '已完成'];
const clock = (visit) => `1${visit % 10}:0${visit % 7}`;

const feed = (tab) => (visit) => ({
  back: false,
  search: '',
  actions: ['scan'],
  tabs: ['关注', '推荐', '同城'],
  tab,
  nav,
  rows: listOf('card', 4, `feed ${tab} ${visit}`),
  scroll: 37 * visit,
});
const chats = (visit) => ({
  back: false,
  title: '消息',
  actions: ['plus', 'lens'],
  nav,
  navAt: 1,
  rows: listOf('item', 3 + 3 * (visit % 3), `chats ${visit}`),
});
const orders = (tab) => (visit) => ({
  back: false,
  title: '订单',
  actions: ['lens'],
  tabs: ORDER_TABS,
  tab,
  nav,
  navAt: 2,
  rows: listOf('item', 2 + visit, `orders ${tab} ${visit}`),
});
const chat = (visit) => ({
  title: phrase(`friend ${visit}`, 3),
  actions: ['more'],
  input: '',
  rows: listOf('bubble', 1 + visit, `chat ${visit}`),
});
const settings = (title, actions) => (visit) => ({
  title,
  actions,
  rows: listOf('setting', 5 + title.length, title).map((row, at) =>
    at % 3 === 1 ? { ...row, on: (visit >> (at % 2)) % 2 === 0 } : row,
  ),
});
const over = (page, layer) => (visit) => ({ ...page(visit), ...layer });
const searching = (keyboard) => (visit) => ({
  search: visit ? phrase(`query ${visit}`) : '',
  actions: ['lens'],
  caret: visit % 2 === 1,
  keyboard,
  rows: listOf('setting', 2 + visit, `hints ${visit}`),
});

const PAGES = {
  following: feed(0),
  recommended: feed(1),
  chats,
  'chats+menu': over(chats, { menu: ['发起群聊', '添加朋友', '扫一扫'] }),
  'chats+selection': over(chats, { selected: 2, back: true }),
  'chats+delete': over(chats, { dialog: ['删除聊天', '删除后将无法恢复'] }),
  'chats+update': over(chats, { dialog: ['发现新版本', '现在更新可获得更好的体验'] }),
  'all-orders': orders(0),
  'unpaid-orders': orders(1),
  chat,
  'chat+keyboard': (visit) => ({ ...chat(visit), keyboard: 'nine', input: phrase(`draft ${visit}`) }),
  'chat+sheet': over(chat, { sheet: ['拍照', '从相册选择', '取消'] }),
  search: searching('letters'),
  results: (visit) => ({
    search: phrase(`query ${visit}`),
    actions: ['filter'],
    tabs: ['综合', '销量', '价格'],
    rows: listOf('item', 9, `results ${visit}`),
  }),
  general: settings('通用', []),
  privacy: settings('隐私', []),
  notices: settings('消息通知', ['more']),
  account: settings('帐号安全', ['more']),
};

export const PAGE_NAMES = Object.keys(PAGES);

export const pageOf = (name, visit = 0, theme = 'light') => ({
  theme,
  clock: clock(visit),
  ...PAGES[name](visit),
});
