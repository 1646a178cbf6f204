// What the console says about `doctor` and its findings.

/** @satisfies {Record<string, [string, string]>} */
export const DOCTOR_WORDS = {
  "doctor": ["Doctor", "体检"],
  "doctor.hint": [
    "Checks the servers' settings against the promises, as seckill doctor does. It changes no sale or order.",
    "与 seckill doctor 相同，检查各服务器的配置能否兑现承诺。不会更改活动或订单。",
  ],
  "doctor.faster": ["To be faster: {faster}", "如需更快：{faster}"],
  "doctor.run": ["Check the servers", "检查服务器"],
  "doctor.running": ["Checking the servers…", "正在检查服务器…"],
  "doctor.fine": ["No problem was found at {time}.", "{time} 检查时未发现问题。"],
  "doctor.problems": ["Problems: {count}, found at {time}.", "{time} 检查时发现 {count} 个问题。"],
  "doctor.failed": ["The servers could not be checked at {time}. {reason}", "{time} 未能完成检查。{reason}"],
  "doctor.back": [
    "{store} answers again since the check at {time}. Check again.",
    "{time} 检查之后，{store} 已恢复响应。请重新检查。",
  ],
  "doctor.stopped": [
    "{store} stopped answering after the check at {time}. Check again.",
    "{time} 检查之后，{store} 曾停止响应。请重新检查。",
  ],
  "doctor.passed": ["Checks that passed: {count}", "通过的检查：{count} 项"],
  "doctor.check": ["Check", "检查项"],
  "doctor.advice": ["Promise {promise} is at risk: {change}.", "承诺 {promise} 存在风险：{change}。"],
};
