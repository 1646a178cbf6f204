// What the console says about `doctor` and its findings.

/** @satisfies {Record<string, [string, string]>} */
export const DOCTOR_WORDS = {
  "doctor": ["Doctor", "体检"],
  "doctor.hint": [
    "Checks the servers' settings against the promises, as seckill doctor does. It changes no sale or order.",
    "与 seckill doctor 相同，检查各服务器的配置能否兑现承诺。不会更改活动或订单；结果详情为英文。",
  ],
  "doctor.faster": ["To be faster: {faster}", "如需更快：{faster}"],
  "doctor.run": ["Check the servers", "检查服务器"],
  "doctor.fine": ["No problem was found.", "未发现问题。"],
  "doctor.problems": ["Problems found: {count}.", "发现 {count} 个问题。"],
  "doctor.passed": ["Checks that passed: {count}", "通过的检查：{count} 项"],
  "doctor.check": ["Check", "检查项"],
  "doctor.found": ["Found", "结果"],
  "doctor.advice": ["Promise {promise} is at risk: {change}.", "承诺 {promise} 存在风险：{change}。"],
};
