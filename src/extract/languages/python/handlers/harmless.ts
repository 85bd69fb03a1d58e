import { oneOf } from "../../../text/patterns.ts";
import type { ExternalCall } from "../../common/handlers/external-call.ts";

/** Libraries that only work on data, apart from those of their calls that are in the tables. */
export const QUIET_LIBRARIES = oneOf(
  "abc argparse array ast asyncio base64 binascii bisect builtins calendar codecs collections concurrent contextlib",
  "contextvars copy csv dataclasses datetime decimal difflib email enum fnmatch fractions functools gc glob gzip hashlib heapq hmac",
  "html inspect io ipaddress itertools json locale logging math mimetypes operator os pathlib platform pprint queue random re",
  "secrets shlex shutil statistics string struct subprocess sys tempfile textwrap threading time traceback types typing\\w*",
  "unicodedata urllib uuid warnings weakref xml zlib zoneinfo tomllib anyio aiofiles attrs? bs4 cachetools dateutil dotenv",
  "fastmcp mcp jsonschema loguru lxml markdown\\w* numpy orjson pandas pydantic\\w* pytz rich scipy starlette structlog",
  "tabulate tenacity yaml opentelemetry sentry_sdk prometheus_client defusedxml networkx sqlglot sqlparse",
  "unidecode fuzzywuzzy rapidfuzz thefuzz icalendar html2text chardet jinja2 humanize validators nbformat openpyxl docx pptx PIL cryptography nacl pglast",
);

/** The methods of texts, lists, dictionaries, paths, models and the like. */
export const DATA_METHODS = oneOf(
  "get items keys values update pop popitem popleft setdefault copy clear append appendleft extend insert remove sort reverse add",
  "discard union difference intersection issubset index count join r?split splitlines [lr]?strip lower upper title capitalize",
  "casefold replace format startswith endswith r?find r?partition remove(?:prefix|suffix) encode decode zfill [lr]just",
  "is[a-z]+ is_\\w+ exists stat resolve absolute expanduser relative_to with_\\w+ joinpath r?glob iterdir as_\\w+ to_\\w+ from_dict",
  "model_\\w+ dict json text read readlines? write writelines flush seek close aclose tolist isoformat strftime timestamp",
  "total_seconds astimezone date group groups match search sub hexdigest raise_for_status fetch(?:one|all|many) cursor commit",
  "rollback acquire release wait result cancel done set lower move_to_end most_common start end span translate fromkeys from_bytes bind apply_defaults set_attributes? __\\w+__",
);
const BUILT_IN = oneOf(
  "int float bool bytes bytearray complex abs all any ascii bin chr divmod format hash hex id max min oct ord pow print repr round",
  "sum slice object compile memoryview delattr locals [A-Z]\\w*(?:Error|Exception|Warning) Exception",
);
const REPORTS =
  /^(?:debug|info|warn|warning|error|exception|critical|log|report_progress|elicit|sample|[gs]et_state|send_\w+)$/;
/** What remains of these, once the tables have had their calls, sets up a client or reads an answer. */
const TABLED_LIBRARIES =
  /^(?:requests|httpx|aiohttp|a?(?:io)?sqlite3?|psycopg\w*|asyncpg|pymysql|sqlalchemy|redis|pymongo|duckdb)$/;

export function isHarmless({ name, library, receiverName }: ExternalCall): boolean {
  if (QUIET_LIBRARIES.test(library) || TABLED_LIBRARIES.test(library)) return true;
  if (receiverName === "")
    return library === ""
      ? BUILT_IN.test(name) || REPORTS.test(name) || DATA_METHODS.test(name)
      : /^(?:[A-Z]|build$)/.test(name);
  return (
    DATA_METHODS.test(name) ||
    (REPORTS.test(name) && /log|ctx|context|session/i.test(receiverName)) ||
    (library !== "" && /^[A-Z]/.test(name))
  );
}
