// The parts of src/api/openapi.json that the pages read.

/** Loaded by a script tag, from Debian's package. */
declare const Chart: typeof import("chart.js").Chart;

/** A string when it is too large for a JavaScript number. */
type Id = number | string;

type SaleState = "not_started" | "open" | "paused" | "sold_out" | "ended" | "delisted" | "taking_entries" | "drawing";
type OrderState =
  | "queued" | "unpaid" | "paid" | "redeemed" | "cancelled" | "expired" | "refunding" | "refunded" | "rejected";
type Outcome =
  | "won" | "duplicate" | "sold_out" | "not_started" | "ended" | "paused" | "no_such_sale" | "busy" | "unconfirmed"
  | "over_limit" | "not_enough" | "campaign_limit" | "not_eligible" | "forfeited" | "draw_pending"
  | "entered" | "no_line" | "no_entry" | "line_full";
type Cause = "store" | "reject" | "pay" | "cancel" | "expire" | "redeem" | "refund";

interface Envelope<Data> {
  success: boolean;
  data: Data;
  next?: string;
  orderId?: string;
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
  payWithin?: number;
  loaded: boolean;
  orders?: Partial<Record<OrderState, number>>;
}

interface Order {
  orderId: string;
  voucherId: Id;
  userId: Id;
  state: OrderState;
  payValue?: number;
  paymentId?: string;
  payType?: number;
  createTime?: string;
  payBy?: string;
  payTime?: string;
  useTime?: string;
  refundTime?: string;
  history?: { state: OrderState; time: string; cause: Cause; by: string }[];
}

interface Audit extends Counts {
  balanced: boolean;
  rejected: number;
  differenceCount: number;
  differences: { kind: string; detail: string; userId?: Id; orderId?: string }[];
}

interface Activity {
  serverTime: string;
  backlog: { outbox: number; queued?: number; owed?: number; queue?: number; parked?: number };
  points: { time: number; stock?: number; replies: Partial<Record<Outcome, number>>; p50?: number; p99?: number }[];
}

/** What a page of the console is opened with. */
interface Visit {
  /** The id in the page's address, if it has one. */
  id: string;
  query: URLSearchParams;
  /** Aborted when the operator leaves the page. */
  signal: AbortSignal;
}
