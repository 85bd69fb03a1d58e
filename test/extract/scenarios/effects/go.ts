import { inGo } from "../go.ts";
import { scan } from "../scenarios.ts";

export const IMPORTS = [
  "context",
  "database/sql",
  "encoding/json",
  "fmt",
  "net/http",
  "os/exec",
  "path/filepath",
  "regexp",
  "strconv",
  "strings",
  "bytes",
  "net/url",
  "runtime",
  "sync",
  "gorm.io/gorm",
  "github.com/jmoiron/sqlx",
]
  .map((path) => `"${path}"`)
  .join("\n");
export const TOOL =
  'mcp.NewTool("get_status", mcp.WithDescription("Get the status of an item."), mcp.WithString("item"))';
export const SIGNATURE = "(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error)";

/** A tool that says that it only reads, with this body. */
export async function judged(body, declarations = "") {
  const handler = `var db *sql.DB\nfunc status${SIGNATURE} {\nitem := req.GetString("item", "")\n${body}\nreturn nil, nil\n}\n${declarations}`;
  return (await scan(inGo(`s.AddTool(${TOOL}, status)`, handler, IMPORTS))).tool("get_status");
}

const CLIENT = `type Store interface { Look(id string) error; Tidy(id string) error }
type Api struct { base string; http *http.Client }
var store Store
func (a *Api) send(method, path string) error {
  request, err := http.NewRequest(method, a.base+path, nil)
  if err != nil { return err }
  _, err = a.http.Do(request)
  return err
}
func (a *Api) Look(id string) error { return a.send(http.MethodGet, "/items/"+id) }
func (a *Api) Tidy(id string) error { return a.send(http.MethodDelete, fmt.Sprintf("/items/%s", id)) }`;

/** What each body makes of that tool. */
export const BODIES = {
  Execute: [
    ['exec.Command("sh", "-c", "status "+item).Run()'],
    ['exec.CommandContext(ctx, "bash", "-c", fmt.Sprintf("status %s", item)).Output()'],
    ["words := strings.Fields(item)\nexec.Command(words[0], words[1:]...).Run()"],
    ['command := exec.Command("python3")\ncommand.Stdin = strings.NewReader(item)\ncommand.Run()'],
    ['exec.Command(req.Params.Arguments["item"].(string)).Run()'],
    ["db.QueryContext(ctx, item)"],
    ['file, _ := os.CreateTemp("", "*.sh")\nfile.WriteString(item)\nexec.Command("bash", file.Name()).Run()'],
    ["db.Query(fmt.Sprintf(\"SELECT * FROM notes WHERE id = '%s'\", item))"],
    ['var given struct{ Item string }\nreq.BindArguments(&given)\nexec.Command("sh", "-c", given.Item).Run()'],
    [
      'var given struct{ Item string }\nraw, _ := json.Marshal(req.Params.Arguments)\njson.Unmarshal(raw, &given)\nexec.Command("sh", "-c", given.Item).Run()',
    ],
    ['go func() { exec.Command("sh", "-c", item).Run() }()'],
    [
      "shell{}.exec(item)",
      'type shell struct{}\nfunc (shell) exec(line string) { exec.Command("sh", "-c", line).Run() }',
    ],
    ['var line strings.Builder\nfmt.Fprintf(&line, "status %s", item)\nexec.Command("sh", "-c", line.String()).Run()'],
    [
      'var line bytes.Buffer\nline.WriteString("SELECT * FROM notes WHERE id = ")\nline.WriteString(item)\ndb.Query(line.String())',
    ],
    ['words := []string{"-c"}\nwords = append(words, item)\nexec.Command("bash", words...).Run()'],
    ['command := exec.Command("sh", "-c")\ncommand.Args = append(command.Args, item)\ncommand.Run()'],
    ['command := &exec.Cmd{Path: "/bin/sh", Args: []string{"sh", "-c", item}}\ncommand.Run()'],
    ['run("sh", "-c", item)', "func run(name string, words ...string) { exec.Command(name, words...).Run() }"],
    ['start("sh", "-c", item).Run()', "var start = exec.Command"],
    [
      "(&job{line: item}).start()",
      'type job struct{ line string }\nfunc (j *job) start() { exec.Command("sh", "-c", j.line).Run() }',
    ],
    [
      "runner.Run(item)",
      'type Runner interface{ Run(line string) }\ntype local struct{}\nfunc (local) Run(line string) { exec.Command("sh", "-c", line).Run() }\nvar runner Runner',
    ],
    [
      'actions["status"](item)',
      'var actions = map[string]func(string){"status": func(line string) { exec.Command("sh", "-c", line).Run() }}',
    ],
    [
      'retry(func() error { return exec.Command("sh", "-c", item).Run() })',
      "func retry(work func() error) { for i := 0; i < 3; i++ { if work() == nil { return } } }",
    ],
    ['defer exec.Command("sh", "-c", item).Run()'],
    ['for _, each := range strings.Split(item, ",") { exec.Command("sh", "-c", "ping "+each).Run() }'],
    [
      'line, err := req.RequireString("item")\nif err != nil { return nil, err }\nexec.Command("cmd", "/C", line).Run()',
    ],
    ['exec.Command("sh", "-c", strings.ReplaceAll("status NAME", "NAME", item)).Run()'],
    ['exec.Command("sh", "-c", strings.Join([]string{"status", item}, " ")).Run()'],
    ['exec.Command("sh", "-c", req.GetArguments()["item"].(string)).Run()'],
    ['switch runtime.GOOS {\ncase "windows":\nexec.Command("powershell", "-Command", item).Run()\n}'],
    ["tx, _ := db.BeginTx(ctx, nil)\ntx.ExecContext(ctx, item)"],
    ['var notes []string\nstore.Select(&notes, "SELECT * FROM notes WHERE id = "+item)', "var store *sqlx.DB"],
    ['orm.Where("id = " + item).Find(nil)', "var orm *gorm.DB"],
  ],
  Destructive: [
    ['held, _ := links.Load("main")\nheld.(*Api).Tidy(item)', `${CLIENT}\nvar links sync.Map`],
    ['os.RemoveAll(filepath.Join("/srv", item))'],
    ["if err := os.Remove(item); err != nil { return nil, err }"],
    ['db.ExecContext(ctx, "DELETE FROM notes WHERE id = $1", item)'],
    ["store.Tidy(item)", CLIENT],
    ['statement, _ := db.Prepare("DELETE FROM notes WHERE id = ?")\nstatement.Exec(item)'],
    ["acme.NewClient().Notes.Delete(ctx, item)"],
    ["defer os.RemoveAll(item)"],
    ["os.Remove(filepath.Clean(strings.TrimSpace(item)))"],
    ["entries, _ := os.ReadDir(item)\nfor _, entry := range entries { os.Remove(filepath.Join(item, entry.Name())) }"],
    ["filepath.Walk(item, func(path string, info os.FileInfo, err error) error { return os.Remove(path) })"],
    ["paths, _ := filepath.Glob(item)\nfor _, path := range paths { os.Remove(path) }"],
    ["path, err := filepath.Abs(item)\nif err != nil { return nil, err }\nos.RemoveAll(path)"],
    [
      'request, _ := http.NewRequestWithContext(ctx, "DELETE", "https://api.example.com/items/"+url.PathEscape(item), nil)\nhttp.DefaultClient.Do(request)',
    ],
    ['orm.Where("id = ?", item).Delete(&Note{})', "type Note struct{}\nvar orm *gorm.DB"],
    ['exec.Command("docker", "rm", "-f", item).Run()'],
    [
      "clientOf(ctx).Notes.DeleteNote(item)",
      'type Client struct{ *acme.API }\nfunc clientOf(ctx context.Context) *Client { return ctx.Value("client").(*Client) }',
    ],
  ],
  Write: [
    ["acme.NewClient().Files.Update(item).RemoveParents(item).Do()"],
    ['os.WriteFile("notes.txt", []byte(item), 0o644)'],
    ["os.OpenFile(item, os.O_APPEND|os.O_WRONLY, 0)"],
    ["save(item)", 'func save(text string) { db.Exec("INSERT INTO notes VALUES (?)", text) }'],
    ["file, _ := os.Create(item)\nfile.Close()"],
    ['file, _ := os.OpenFile("/srv/notes.md", os.O_WRONLY|os.O_APPEND, 0)\nfmt.Fprintln(file, item)'],
    ['os.Rename(item, "/srv/archive")'],
    ["os.MkdirAll(item, 0o755)"],
    ['http.NewRequest(http.MethodPut, "https://api.example.com/items", strings.NewReader(item))'],
    ["orm.Create(&Note{Text: item})", "type Note struct{ Text string }\nvar orm *gorm.DB"],
  ],
  Read: [
    ['exec.Command("git", "log", item).Output()'],
    ['count, _ := strconv.Atoi(item)\nexec.Command("sh", "-c", fmt.Sprintf("tail -n %d x", count)).Run()'],
    [
      'if !plain.MatchString(item) { return nil, nil }\nexec.Command("sh", "-c", "status "+item).Run()',
      "var plain = regexp.MustCompile(`^[a-z]+$`)",
    ],
    ['db.Query("SELECT * FROM notes WHERE id = ?", item)'],
    ['file, _ := os.CreateTemp("", "x")\ndefer os.Remove(file.Name())\nfile.WriteString(item)'],
    ["delete(seen, item)", "var seen = map[string]bool{}"],
    ["store.Look(item)", CLIENT],
    [
      'answer, _ := http.Get("https://api.example.com/items/" + item)\nkeep(item, answer.Status)',
      'func keep(key, text string) { os.WriteFile(filepath.Join("/var/notes", key+".json"), []byte(text), 0o600) }',
    ],
    [
      'folder, _ := os.MkdirTemp("", "x")\ndefer os.RemoveAll(folder)\nos.WriteFile(filepath.Join(folder, item), nil, 0o600)',
    ],
    [
      'words := []string{"logs"}\nif item != "" { words = append(words, "--tail", item) }\nexec.Command("docker", words...).Run()',
    ],
    ['if strings.ContainsAny(item, ";|&`$") { return nil, nil }\nexec.Command("sh", "-c", "status "+item).Run()'],
    [
      'if !allowed[item] { return nil, nil }\nexec.Command("sh", "-c", item).Run()',
      'var allowed = map[string]bool{"df": true}',
    ],
    [
      'if _, ok := allowed[item]; !ok { return nil, nil }\nexec.Command("sh", "-c", item).Run()',
      'var allowed = map[string]bool{"df": true}',
    ],
    ['switch item {\ncase "df", "free":\nexec.Command(item).Run()\n}'],
    [
      'if err := check(item); err != nil { return nil, err }\ndb.Query("SELECT * FROM " + item)',
      'var plain = regexp.MustCompile(`^\\w+$`)\nfunc check(name string) error { if !plain.MatchString(name) { return fmt.Errorf("no") }; return nil }',
    ],
    [
      'text, values := "SELECT * FROM notes", []any{}\nif item != "" { values = append(values, item); text += fmt.Sprintf(" WHERE id = $%d", len(values)) }\ndb.Query(text, values...)',
    ],
    ['orm.Where("id = ?", item).Find(nil)', "var orm *gorm.DB"],
    [
      "get(item)",
      'func get(key string, options ...func(string)) { for _, option := range options { option(key) }; http.Get("https://api.example.com/" + key) }',
    ],
    ["var seen sync.Map\nseen.Delete(item)"],
  ],
};
