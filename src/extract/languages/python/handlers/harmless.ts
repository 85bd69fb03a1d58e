import { isHousekeeping } from "../../../effects/files.ts";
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
  "atexit bz2 cmath colorsys configparser errno fcntl filecmp getpass graphlib heapq keyword lzma numbers plistlib pwd quopri",
  "resource select signal stat sysconfig tarfile token(?:ize)? zipfile __future__ packaging semver toml\\w* tomli\\w* ruamel ujson",
  "msgpack xmltodict simplejson jmespath jsonpath\\w* regex more_itertools arrow pendulum dateparser tzlocal babel pycountry",
  "slugify emoji bleach readability\\w* markdownify mistune pygments tqdm colorama termcolor platformdirs appdirs pathspec filelock",
  "backoff retry\\w* aiolimiter limits ratelimit async_lru marshmallow jwt jose Crypto bcrypt ecdsa base58 sklearn statsmodels sympy",
  "polars pyarrow matplotlib seaborn plotly cv2 shapely tiktoken nltk spacy jieba tree_sitter\\w* pypdf PyPDF2 pdfplumber fitz pymupdf",
  "reportlab xlrd xlsxwriter recurring_ical_events vobject croniter phonenumbers fastapi click typer torch faiss wcmatch asyncer rdflib rank_bm25 psutil",
);

/** The methods of texts, lists, dictionaries, paths, models and the like. */
export const DATA_METHODS = oneOf(
  "get items keys values update pop popitem popleft setdefault copy clear append appendleft extend insert remove sort reverse add",
  "discard union difference intersection issubset index count join r?split splitlines [lr]?strip lower upper title capitalize",
  "casefold replace format startswith endswith r?find r?partition remove(?:prefix|suffix) encode decode zfill [lr]just",
  "is[a-z]+ is_\\w+ exists stat resolve absolute expanduser relative_to with_\\w+ joinpath r?glob iterdir as_\\w+ to_\\w+ from_dict",
  "model_\\w+ dict json text read readlines? write writelines flush seek close aclose tolist isoformat strftime timestamp",
  "total_seconds astimezone date group groups match search sub hexdigest raise_for_status fetch(?:one|all|many) cursor commit",
  "fromhex hex center expandtabs swapcase isdisjoint \\w+_update rotate elements weekday timetuple groupdict findall finditer lstat",
  "samefile getvalue terminate kill poll notify\\w* locked task_done get_nowait qsize empty astype reshape head tail mean sum min max item",
  "drop dropna drop_duplicates sort_(?:values|index) (?:re)?set_index fillna groupby iterrows apply round",
  "rollback acquire release wait result cancel done set lower move_to_end most_common start end span translate fromkeys from_bytes bind apply_defaults set_attributes? __\\w+__",
);
const BUILT_IN = oneOf(
  "int float bool bytes bytearray complex abs all any ascii bin chr divmod format hash hex id max min oct ord pow print repr round",
  "sum slice object compile memoryview delattr locals type input list dict set tuple [A-Z]\\w*(?:Error|Exception|Warning) Exception",
);
const REPORTS =
  /^(?:debug|info|warn|warning|error|exception|critical|log|report_progress|elicit|sample|[gs]et_state|send_\w+)$/;
/** What remains of these, once the tables have had their calls, sets up a client or reads an answer. */
const TABLED_LIBRARIES =
  /^(?:requests|httpx|aiohttp|a?(?:io)?sqlite3?|psycopg\w*|asyncpg|pymysql|sqlalchemy|redis|pymongo|duckdb)$/;

export function isHarmless({ name, library, receiverName, call, chain, input }: ExternalCall): boolean {
  // What takes work from a queue is not followed.
  if (/^put(?:_nowait)?$/.test(name))
    return isHousekeeping(call.at.file) || chain.some((step) => step.call && input.isNewer(step.call.scope.slots));
  if (QUIET_LIBRARIES.test(library) || TABLED_LIBRARIES.test(library)) return true;
  if (receiverName === "")
    return library === "" ? BUILT_IN.test(name) || REPORTS.test(name) || DATA_METHODS.test(name) : name === "build";
  return (
    DATA_METHODS.test(name) ||
    (REPORTS.test(name) &&
      (!name.startsWith("send") || /ctx|context|session|notif|progress/i.test(`${receiverName} ${name}`)))
  );
}
