// The parts of src/api/openapi.json that the pages read.

/** Loaded by a script tag, from Debian's package. */
declare const Chart: typeof import("chart.js").Chart;

/** Built into some browsers. */
declare class BarcodeDetector {
  detect(source: HTMLVideoElement): Promise<{ rawValue: string }[]>;
}

type Subject = "sale" | "newSale" | "sheet" | "campaign" | "order" | "buyer" | "payment" | "parked" | "service";
type Scope = "read" | "redeem" | "orders" | "sales" | "sessions";

/** A string when it is too large for a JavaScript number. */
type Id = number | string;

type SaleState =
  | "not_started" | "open" | "paused" | "sold_out" | "ended" | "delisted" | "taking_entries" | "drawing" | "called_off";
type OrderState =
  | "queued" | "unpaid" | "paid" | "redeemed" | "cancelled" | "expired" | "refunding" | "refunded" | "rejected";
type Outcome =
  | "won" | "duplicate" | "sold_out" | "not_started" | "ended" | "paused" | "no_such_sale" | "busy" | "unconfirmed"
  | "over_limit" | "not_enough" | "campaign_limit" | "not_eligible" | "forfeited" | "draw_pending"
  | "entered" | "no_line" | "no_entry" | "line_full";
type EntryState = "entered" | "waiting" | "won" | "left" | "lost";
type LossState = "recovering" | "held" | "restored" | "accepted";
type BadgeState =
  | SaleState | OrderState | EntryState | LossState | Webhook["state"] | Finding["level"] | "retired" | "new" | "exists"
  | "created";
type Store = "redis" | "mysql" | "rabbitmq";
type Cause = "store" | "reject" | "pay" | "cancel" | "expire" | "redeem" | "unredeem" | "begin_refund" | "refund";

interface Envelope<Data> {
  success: boolean;
  data: Data;
  next?: string;
  repeated?: boolean;
  warnings?: string[];
  problems?: SheetProblem[];
  onHold?: boolean;
  code?: string;
  field?: string;
  errorMsg?: string;
}

interface Voucher {
  id: Id;
  title: string;
  subTitle?: string;
  rules?: string;
  payValue: number;
  actualValue: number;
  stock: number;
  beginTime: string;
  endTime: string;
  state: SaleState;
}

interface Offer extends Voucher {
  serverTime: string;
}

interface Counts {
  total: number;
  stock: number;
  stored: number;
  queued: number;
  owed: number;
}

interface Sale extends Voucher, Counts {
  shopId?: Id;
  status?: number;
  payWithin?: number;
  sku?: string;
  maxQuantity: number;
  campaign?: string;
  capacity?: number;
  maxUnits?: number;
  requiredGroup?: string;
  groupUntil?: string;
  mayRebuy: boolean;
  waitList: boolean;
  drawTime?: string;
  waiting?: number;
  loaded: boolean;
  paused?: boolean;
  retired?: boolean;
  orders?: Partial<Record<OrderState, number>>;
  takings: Takings;
}

interface Takings {
  paidUnits: number;
  paidValue: number;
  refundedUnits: number;
  refundedValue: number;
  netValue: number;
  day?: string;
  voucherId?: Id;
}

interface StrayPayment {
  paymentId: string;
  orderId: string;
  cause: string;
  time: string;
  amount?: number;
  returnTime?: string;
  returnedBy?: string;
}

/** Null removes a term. */
interface CampaignTerms {
  capacity?: number | null;
  maxUnits?: number | null;
}

interface Campaign {
  name: string;
  capacity?: number;
  maxUnits?: number;
  stock: number;
  takings: Takings;
  sales: Sale[];
}

interface Dossier {
  subject: string;
  userId: Id;
  orders: Order[];
  entries: (Omit<Entry, "subject" | "userId"> & { voucherId: Id })[];
  ban?: { reason?: string; by: string; time: string };
}

interface Order {
  orderId: string;
  voucherId: Id;
  userId: Id;
  subject: string;
  erased?: boolean;
  onHold?: boolean;
  state: OrderState;
  quantity: number;
  redeemedQuantity: number;
  refundedQuantity: number;
  sku?: string;
  payValue?: number;
  refundedValue: number;
  paymentId?: string;
  payType?: number;
  payMethod?: string;
  createTime?: string;
  payBy?: string;
  checkoutUntil?: string;
  refundingQuantity?: number;
  refundingValue?: number;
  payTime?: string;
  useTime?: string;
  refundTime?: string;
  history?: {
    state: OrderState; time: string; cause: Cause; by: string; units?: number; amount?: number; reason?: string;
    requestId?: string;
  }[];
}

interface Audit extends Counts {
  balanced: boolean;
  rejected: number;
  differenceCount: number;
  differences: { kind: string; detail: string; userId?: Id; orderId?: string }[];
}

interface Activity {
  serverTime: string;
  stock?: number;
  state?: SaleState;
  waiting?: number;
  backlog: { outbox: number };
  points: { time: number; stock?: number; replies: Partial<Record<Outcome, number>>; p50?: number; p99?: number }[];
}

interface Entry {
  ticket: string;
  quantity: number;
  state: EntryState;
  userId: Id;
  subject: string;
  place?: number;
  rank?: number;
  orderId?: string;
  orderState?: OrderState;
  erased?: boolean;
}

interface Draw {
  drawTime: string;
  commitment: string;
  entries?: number;
  manifestHash?: string;
  closedTime?: string;
  beaconRound?: number;
  secret?: string;
  seed?: string;
  units?: number;
}

interface Action {
  id: number;
  voucherId: Id;
  action:
    | "create" | "edit" | "pause" | "resume" | "restock" | "repair" | "settle" | "delete" | "call_off" | "remove_entry";
  by: string;
  time: string;
  changes: Record<string, { from?: unknown; to?: unknown }>;
}

type Doubt =
  | "history_hidden" | "unsynced" | "settings_hidden" | "evicts" | "replicas_uncounted" | "hmdp_format" | "replica_away";

interface Status extends Record<Store, boolean> {
  scopes: string[];
  currency?: string;
  currencyDigits?: number;
  timeZone?: string;
  winsTold?: {
    when: "at_once" | "when_stored" | "never";
    reason: "vouched" | Doubt;
  };
  loss?: "restoring" | "recovering" | "held";
  setAside?: number;
  strayPayments?: number;
  queue?: number;
  parked?: number;
}

interface Webhook {
  name: string;
  state: "ok" | "failing" | "disabled" | "no_notifier";
  delivered: number;
  lag: number;
  lagSeconds: number;
  lastError?: string;
  errorTime?: string;
}

interface SetAside {
  orderId: string;
  voucherId: Id;
  userId: Id;
  subject: string;
  cause: string;
  since: string;
}

interface Parked {
  bytes: number;
  readable: boolean;
  reason: string;
  body: string;
}

interface Loss {
  state: LossState;
  keptUntil: string;
  noticed: string;
  restored: number;
  missing: number;
  acceptedBy?: string;
  voucherIds: Id[];
}

interface Recovery {
  settled: boolean;
  restoring: boolean;
  /** Absent while Redis does not answer. Without `reachesBackTo`, any backup can be brought up to date. */
  journal?: { reachesBackTo?: string; bytes: number; limitBytes: number; dropped: number };
  losses: Loss[];
  orderCount: number;
  orders: Order[];
}

/** What a page of the console is opened with. */
interface Visit {
  /** The id in the page's address, if it has one. */
  id: string;
  query: URLSearchParams;
  /** Aborted when the operator leaves the page. */
  signal: AbortSignal;
}
