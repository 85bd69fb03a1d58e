import { integrityFromHex } from "../../extract/archive/integrity.ts";
import { readArchive } from "../../extract/archive/read-archive.ts";
import type { FileTree } from "../../extract/file-tree.ts";
import { AnswerCache } from "../../sources/json-requests.ts";
import { chooseFile, isWheel } from "../../sources/pypi/files.ts";
import { downloadFile, fetchRelease, type ReleaseFile } from "../../sources/pypi/pypi.ts";
import type { Upstream } from "../../sources/upstreams.ts";

/** The file to read of one version. Undefined when there is no such version, or it has no wheel or sdist. */
export async function fileOfVersion(pypi: Upstream, name: string, version: string): Promise<ReleaseFile | undefined> {
  return chooseFile((await fetchRelease(pypi, name, version, new AnswerCache()))?.urls ?? []);
}

export async function openPypiFile(pypi: Upstream, file: ReleaseFile): Promise<FileTree> {
  const format = /\.(?:whl|zip)$/.test(file.filename) ? "zip" : "tar.gz";
  const options = { format, stripTop: !isWheel(file), integrity: digestOfFile(file) } as const;
  return (await readArchive(downloadFile(pypi, file), options)).tree;
}

export function digestOfFile({ digests }: ReleaseFile): string {
  return integrityFromHex("sha256", digests.sha256);
}
