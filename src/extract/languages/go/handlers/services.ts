import { accessOfName } from "../../../effects/occurrence.ts";
import { queryEffect, readOnlyEffect } from "../../../effects/queries.ts";
import { clientEffect } from "../../../effects/requests.ts";
import { sketchOf } from "../../../effects/text.ts";
import { is, optionsOf, trailOf, type Value } from "../../../engines/machine/values.ts";
import type { ExternalCall, Table } from "../../common/handlers/external-call.ts";
import { clientEffects, httpEffect, operationEffects, statementEffects } from "../../common/handlers/services.ts";
import { isQuiet } from "./harmless.ts";

const HTTP_LIBRARIES = /^net\/http$|resty|retryablehttp|imroc\/req/;
const DATABASES = /^database\/sql$|sqlx|pgx|clickhouse|neo4j|gocql|gorm/;
const TAKES_STATEMENT = /^(?:(?:Must|Named)?(?:Exec|Query(?:Rowx?|x)?|Prepare)(?:Context)?|Raw|ExecuteQuery)$/;
const STORES = /redis|valkey|mongo|gorm|bbolt|badger|etcd/;
const SETS_UP =
  /^(?:New|With|Close$|Must|Parse|Is[A-Z]|To[A-Z]|Load\w*Config|Set(?:Header|Context|Query|Body|Result|Path|Auth))/;

export const requestCalls: Table = (call) => {
  const { name, library, chain } = call;
  const args = withoutContext(call);
  if (/^net\/(?:smtp\.SendMail|rpc\.(?:Call|Go))$/.test(`${library}.${name}`)) return clientEffects(call);
  const isClient = HTTP_LIBRARIES.test(library)
    ? !chain.slice(1).some((step) => /^(?:Header|Trailer|Query|Form)$/.test(step.name))
    : library === "" && /client/i.test(call.receiverName);
  const takesMethod = /^NewRequest(?:WithContext)?$/.test(name) && args.length >= 2;
  if (!takesMethod && !(isClient && /^(?:Get|Head|Post(?:Form)?|Put|Patch|Delete)$/.test(name))) return undefined;
  const [address, ...body] = args.slice(takesMethod ? 1 : 0);
  const urls = call.forms(address);
  if (library === "" && !takesMethod && !urls.some((url) => /^(?:https?:|…?\/)/.test(sketchOf(url)))) return undefined;
  const methods = takesMethod ? call.forms(args[0]) : [[name.replace("Form", "")]];
  const fields = call.fields([...body, ...chain.flatMap((step) => (step.name === "SetBody" && step.call?.args) || [])]);
  return methods.flatMap((method) => urls.map((url) => httpEffect({ method, url, fields })));
};

export const databaseCalls: Table = (call) => {
  const { name, library, chain } = call;
  const args = withoutContext(call);
  if (name === "BeginTx" && args.some(isReadOnly)) return [readOnlyEffect()];
  const prepared = chain.find((step) => step.call && step.name.startsWith("Prepare"))?.call?.args.at(-1);
  if (prepared !== undefined)
    return TAKES_STATEMENT.test(name) ? statementEffects(call, prepared, DATABASES.test(library)) : [];
  const position = /sqlx/.test(library) && /^(?:Get|Select)(?:Context)?$/.test(name) ? 1 : 0;
  const isStatement = position > 0 || TAKES_STATEMENT.test(name);
  const effects = isStatement ? statementEffects(call, args[position], DATABASES.test(library)) : undefined;
  // A condition that is given as text becomes part of the query's.
  if (/gorm/.test(library) && /^(?:Where|Order|Having|Joins)$/.test(name) && !is(args[0], "struct"))
    return call.forms(args[0]).map((text) => queryEffect(["SELECT ", ...text], call.reaching()));
  return effects || !STORES.test(library) || SETS_UP.test(name) || /^(?:Result|Err|Val|Next|Decode|All)$/.test(name)
    ? effects
    : operationEffects(call);
};

/** By Go's custom, a library's call takes a context exactly when it waits for something outside the program. */
export const clientCalls: Table = (call) => {
  const { name, library } = call;
  if (/chromedp|go-rod|playwright/.test(library)) {
    const isVisit = /^(?:(?:Must)?Navigate|Goto)$/.test(name);
    return isVisit
      ? call.forms(call.given[0]).map((url) => httpEffect({ url }))
      : [clientEffect(library, "", call.fields())];
  }
  // What is called on a request that is being built only sets an option of it.
  const earlier = call.chain.slice(1).filter((step) => step.call && !SETS_UP.test(step.name));
  if (library.startsWith("google.golang.org/api/") && !SETS_UP.test(name))
    return earlier.length > 0 ? [] : clientEffects(call);
  const isOption = earlier.some((step) => /^(?:write|delete)$/.test(accessOfName(step.name) ?? ""));
  if (isOption && library !== "" && !isContext(call.call.args[0])) return undefined;
  const isOutside = library === "" ? call.receiverName !== "" : library.includes(".") && !isQuiet(library);
  return isOutside && (isContext(call.call.args[0]) || call.isOnClient || isOfApi(call)) && !SETS_UP.test(name)
    ? clientEffects(call)
    : undefined;
};

/** An operation on something that a service's own package made. */
function isOfApi({ name, library, chain }: ExternalCall): boolean {
  return (
    /[/-](?:api|client|sdk|bindings)\b/.test(library) &&
    accessOfName(name) !== undefined &&
    chain.length > 1 &&
    !/^(?:Get|Set|Add)/.test(name)
  );
}

function isReadOnly(options: Value): boolean {
  const mode = is(options, "struct") ? options.slots.get("AccessMode") : undefined;
  return (
    is(options, "struct") &&
    (options.slots.get("ReadOnly") === true || (is(mode, "foreign") && mode.name === "ReadOnly"))
  );
}

function withoutContext({ call: { args } }: ExternalCall): Value[] {
  return isContext(args[0]) ? args.slice(1) : args;
}

/** A context, or the one that starting a span or a group makes of it. */
function isContext(value: Value | undefined): boolean {
  return optionsOf(value).some((option) => {
    const steps = trailOf(option).filter((step) => is(step, "foreign"));
    if (steps.some(({ name }) => name === "Value")) return false;
    return steps
      .slice(0, 2)
      .some(
        ({ origin, name, call }) =>
          origin === "context" || /^(?:ctx|Context)$/.test(name) || (call && /^(?:Start|WithContext)$/.test(name)),
      );
  });
}
