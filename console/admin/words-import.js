// What the console says about importing a sheet.

/** @satisfies {Record<string, [string, string]>} */
export const IMPORT_WORDS = {
  "field.encoding": ["Encoding", "文件编码"],
  "field.worksheet": ["Worksheet", "工作表"],
  "field.dates": ["Dates look like", "日期格式"],

  "import": ["Import", "导入"],
  "import.title": ["Import sales from a sheet", "从表格导入活动"],
  "import.file": ["Excel or CSV file", "Excel 或 CSV 文件"],
  "import.fileHint": [
    "A row for each sale, with the columns sku, title, price, stock, beginTime and endTime, and any rules. Times without an offset are in the shop's zone.",
    "每行一个活动，包含货号、标题、售价、库存、开始时间、结束时间列，可另加规则列。不带时区的时间按商城时区处理。",
  ],
  "import.pasted": ["Or paste the cells", "或粘贴表格内容"],
  "import.encodingHint": ["Of a CSV file. Excel's plain CSV is not UTF-8.", "Excel 和 WPS 保存的普通 CSV 通常是 GBK。"],
  "import.worksheetHint": ["Its name, if the workbook has several.", "工作簿中有多个工作表时，请填写名称。"],
  "import.otherEncoding": [
    "The file has another encoding. Choose the one in which the title reads right, and check again.",
    "文件使用了其他编码。请选择标题显示正确的编码，然后重新检查。",
  ],
  "import.readAs": ["Read as {encoding}, with titles like “{title}”.", "按 {encoding} 读取，标题示例：“{title}”。"],
  "import.readFrom": [
    "Read from the worksheet {worksheet}, with titles like “{title}”.",
    "读取自工作表 {worksheet}，标题示例：“{title}”。",
  ],
  "import.firstRows": ["Every row was checked. The first {count} are shown.", "已检查所有行，仅显示前 {count} 行。"],
  "import.check": ["Check the sheet", "检查表格"],
  "import.nothing": ["Choose a file, or paste the cells.", "请选择文件，或粘贴表格内容。"],
  "import.tooLarge": [
    "A file may have up to 8 MiB. Split the sheet.",
    "文件不能超过 8 MiB，请拆分表格。",
  ],
  "import.changed": ["The file has changed or is gone. Choose it again.", "文件已更改或不存在，请重新选择。"],
  "import.refused": ["Nothing was imported. Mend these, and check again.", "未导入任何活动。请修正以下问题后重新检查。"],
  "import.row": ["Row", "行"],
  "import.column": ["Column", "列"],
  "import.problem": ["Problem", "问题"],
  "import.dryRun": [
    "Nothing is made yet. New: {count}. Already there: {existing}.",
    "尚未创建任何活动。将创建 {count} 个，已存在 {existing} 个。",
  ],
  "import.made": ["Created: {count}. Already there: {existing}.", "已创建 {count} 个，已存在 {existing} 个。"],
  "import.create": ["Create the new sales ({count})", "创建 {count} 个活动"],
  "import.done": ["Sales created: {count}.", "已创建 {count} 个活动。"],
};
