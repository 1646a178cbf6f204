// What an import and `doctor` report, as in src/api/openapi.json.

/** A text that the service sends in both of the console's languages. */
interface Words {
  en: string;
  zh: string;
}

interface SheetColumn {
  name: string;
  sample: string;
  knownAs?: string;
}

interface SheetOutline {
  worksheets: { name: string; hidden: boolean }[];
  columns: SheetColumn[];
  timeZone: string;
}

interface SheetProblem {
  cause: string;
  words: Words;
  row?: number;
  column?: string;
  readings?: { encoding: string; title: string }[];
  sheet?: SheetOutline;
}

interface ImportedSale extends Partial<Sale> {
  row: number;
  result: "new" | "exists" | "created";
}

interface Import {
  dryRun: boolean;
  encoding?: string;
  worksheet?: string;
  sampleTitle: string;
  new: number;
  existing: number;
  sales: ImportedSale[];
  sheet: SheetOutline;
  warningWords: Words[];
}

interface Finding {
  level: "ok" | "unknown" | "problem";
  server: string;
  check: string;
  words: { check: Words; found: Words; promise?: Words; change?: Words; faster?: Words };
}
