// The buyer's routes, as a shop's own front end would call them.
import { call } from "./client.js";

/**
 * The sale, and the other sizes of its campaign.
 * @type {(sale: string) => Promise<Shop.Reply<Shop.Offer[]>>}
 */
export const readOffers = (sale) => call("GET", `/voucher/seckill/${sale}/campaign`);

export class Buyer {
  /** @param {string} token */
  constructor(token) {
    this.token = token;
  }

  /**
   * A win has the order's id in `orderId`. Never read it from `data`, which JavaScript rounds.
   * @type {(sale: string, quantity?: number) => Promise<Shop.Reply>}
   */
  buy = (sale, quantity = 1) => this.#call("POST", `/voucher-order/seckill/${sale}`, { quantity });

  /** @type {(sale: string) => Promise<Shop.Reply<Shop.Order>>} */
  readOrder = (sale) => this.#call("GET", `/voucher-order/seckill/${sale}`);

  /** @type {(orderId: string) => Promise<Shop.Reply<Shop.Order>>} */
  cancel = (orderId) => this.#call("POST", `/voucher-order/${orderId}/cancel`);

  /**
   * A real shop starts its own checkout here, and its server tells seckill of the payment.
   * @type {(orderId: string) => Promise<Shop.Reply<Shop.Order>>}
   */
  pay = (orderId) => this.#call("POST", `/demo/orders/${orderId}/pay`);

  /** @type {(sale: string, quantity?: number) => Promise<Shop.Reply<Shop.Entry>>} */
  enter = (sale, quantity = 1) => this.#call("POST", `/voucher-order/seckill/${sale}/entry`, { quantity });

  /** @type {(sale: string) => Promise<Shop.Reply<Shop.Entry>>} */
  readEntry = (sale) => this.#call("GET", `/voucher-order/seckill/${sale}/entry`);

  /** @type {(sale: string) => Promise<Shop.Reply<Shop.Entry>>} */
  leave = (sale) => this.#call("DELETE", `/voucher-order/seckill/${sale}/entry`);

  /**
   * @template Data
   * @param {string} method
   * @param {string} path
   * @param {object} [body]
   * @returns {Promise<Shop.Reply<Data>>}
   */
  #call(method, path, body) {
    return call(method, path, { token: this.token, body });
  }
}
