// What an import and `doctor` report, as in src/api/openapi.json.

interface SheetProblem {
  cause: string;
  row?: number;
  column?: string;
  readings?: { encoding: string; title: string }[];
}

interface Import {
  encoding?: string;
  worksheet?: string;
  sampleTitle: string;
  new: number;
  existing: number;
  sales: (Partial<Sale> & { row: number; result: "new" | "exists" | "created" })[];
}

interface Finding {
  level: "ok" | "unknown" | "problem";
  server: string;
  check: string;
  found: string;
  promise?: string;
  change?: string;
  faster?: string;
}
