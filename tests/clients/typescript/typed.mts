// Compiles only if the `data` of every reply, and the `code` of every failure, has a real type.
import type { operations } from "./seckill.js";

type Json<Response> = Response extends { content: { "application/json": infer Body } } ? Body : never;
type Responses<Id extends keyof operations> = operations[Id]["responses"];
type Replies<Id extends keyof operations> = Json<Responses<Id>[200 & keyof Responses<Id>]>;
type Failures<Id extends keyof operations> = Json<Responses<Id>[Exclude<keyof Responses<Id>, 200>]>;

/** True for `unknown`, `any`, `never` and an object without fields, and for a list of them. */
type IsVague<Type> = unknown extends Type ? true
  : [Type] extends [Record<string, never>] ? true
  : Type extends (infer Item)[] ? IsVague<Item>
  : false;
type Lacks<Body, Field extends string> = Body extends unknown
  ? Field extends keyof Body ? IsVague<Body[Field]> : true
  : never;

type VagueData = { [Id in keyof operations]: true extends Lacks<Replies<Id>, "data"> ? Id : never }[keyof operations];
type VagueCode = { [Id in keyof operations]: true extends Lacks<Failures<Id>, "code"> ? Id : never }[keyof operations];

// An error here names the operation. Those that are listed have no `data`, and show that the check finds such a one.
export const withoutData: Record<VagueData, true> = {
  getHealth: true,
  getReadiness: true,
  getDescription: true,
  getManifest: true,
};
export const withoutCode: Record<VagueCode, true> = {};
