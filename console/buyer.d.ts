// The parts of src/api/openapi.json that the buyer's page and the page of a draw read.
declare namespace Shop {
  /** Every outcome of a call, as a value. client.js says which codes it adds to those of the service. */
  interface Reply<Data = unknown> {
    /** Missing after a success. */
    code?: string;
    data?: Data;
    /** The least time until the next call, from `Retry-After`, in milliseconds. */
    retryAfter: number;
    orderId?: string;
    voucherId?: number;
    state?: OrderState;
    stock?: number;
    maxQuantity?: number;
    unitsLeft?: number;
  }

  /** A long poll: it is answered once the state is another, or after so many seconds. */
  interface Wait {
    seconds: number;
    state: string;
    signal: AbortSignal;
  }

  /** How a question is repeated: as a long poll if it has `waitSeconds` and can be one, else after `pause` ms. */
  interface Pace {
    pause: number;
    waitSeconds?: number;
  }

  type Phase =
    | "not_started" | "open" | "paused" | "sold_out" | "ended" | "delisted" | "taking_entries" | "drawing" | "called_off";

  interface Offer {
    id: number;
    title: string;
    subTitle?: string;
    rules?: string;
    sku?: string;
    payValue: number;
    actualValue: number;
    currency: string;
    stock: number;
    waiting?: number;
    loaded?: false;
    state: Phase;
    beginTime: string;
    endTime: string;
    drawTime?: string;
    maxQuantity: number;
    maxUnits?: number;
    requiredGroup?: string;
    groupUntil?: string;
    mayRebuy: boolean;
    waitList: boolean;
  }

  interface Status extends Offer {
    currencyDigits: number;
    /** With this sale among them, or empty without a campaign. */
    sizes: Offer[];
  }

  /** `unread` is the page's own: it knows the order's id, and nothing else yet. */
  type OrderState =
    | "unread" | "queued" | "unpaid" | "paid" | "redeemed" | "cancelled" | "expired" | "refunding" | "refunded"
    | "rejected";

  interface Order {
    orderId: string;
    state: OrderState;
    voucherId?: number;
    quantity?: number;
    payValue?: number;
    payBy?: string;
    checkoutUntil?: string;
    redeemedQuantity?: number;
    refundedQuantity?: number;
    refundedValue?: number;
    refundingValue?: number;
  }

  interface Entry {
    ticket: string;
    quantity: number;
    state: "entered" | "waiting" | "won" | "left" | "lost";
    place?: number;
    rank?: number;
    orderId?: string;
  }

  /** What a buyer can ask of the shop. */
  type Action = "buy" | "enter" | "leave" | "pay" | "cancel";

  interface Draw {
    drawTime?: string;
    commitment: string;
    entries?: number;
    manifestHash?: string;
    closedTime?: string;
    beaconChain?: string;
    beaconRound?: number;
    secret?: string;
    beaconSignature?: string;
    seed?: string;
    units?: number;
  }
}
