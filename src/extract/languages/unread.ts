const UNREAD_LANGUAGES = /\.(?:rb|php|swift|dart|exs?|scala|clj|lua|cc|cpp|c|zig|hs)$/;

/** Whether a file is in a language that servers are written in, and whose tools no reader finds. */
export function isInUnreadLanguage(path: string): boolean {
  return UNREAD_LANGUAGES.test(path);
}
