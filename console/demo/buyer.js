// The buyer's routes, as a shop's own front end would call them.
import { Failure, request } from "/console/http.js";

const ATTEMPTS = 5;
const RETRY_MS = 1000;

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * @param {number} count
 * @returns {Promise<Buyer[]>}
 */
export async function newBuyers(count) {
  /** @type {Envelope<string[]>} */
  const { data } = await request("/demo/sessions", { method: "POST", body: { count } });
  return data.map((token) => new Buyer(token));
}

export class Buyer {
  /** @param {string} token */
  constructor(token) {
    this.token = token;
  }

  /**
   * Asks until the answer is final. That is safe: a buyer who has won gets `duplicate`, with the order id.
   * @param {string} sale
   * @returns {Promise<{outcome: string, orderId?: string}>}
   */
  async buy(sale) {
    for (let attempt = 1; ; attempt++) {
      try {
        const { orderId } = await this.#call("POST", `/voucher-order/seckill/${sale}`);
        return { outcome: "won", orderId }; // Not `data`, which JavaScript would round.
      } catch (error) {
        if (!(error instanceof Failure) || error.code === "unauthorized") throw error;
        const final = !["busy", "unconfirmed", "unreachable"].includes(error.code);
        // The order that `campaign_limit` names is of another sale.
        if (final) return { outcome: error.code, orderId: error.code === "duplicate" ? error.orderId : undefined };
        if (attempt === ATTEMPTS) throw error;
        await sleep(RETRY_MS);
      }
    }
  }

  /**
   * @param {string} sale
   * @returns {Promise<Order | undefined>}
   */
  async latestOrder(sale) {
    try {
      return /** @type {Order} */ ((await this.#call("GET", `/voucher-order/seckill/${sale}`)).data);
    } catch (error) {
      if (error instanceof Failure && error.code === "no_such_order") return undefined;
      throw error;
    }
  }

  /** @param {string} orderId */
  pay(orderId) {
    return this.#call("POST", `/demo/orders/${orderId}/pay`);
  }

  /** @param {string} orderId */
  cancel(orderId) {
    return this.#call("POST", `/voucher-order/${orderId}/cancel`);
  }

  /**
   * @param {string} method
   * @param {string} path
   */
  #call(method, path) {
    return request(path, { method, headers: { authorization: this.token } });
  }
}
