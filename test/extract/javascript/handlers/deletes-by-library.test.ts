// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are code, with templates of its own
import { describeCases } from "./follow.ts";

describeCases({
  Destructive: [
    ["await Promise.all((await glob(`${a}/*`)).map((f) => unlink(f)))", 'import { glob } from "glob";'],
    ["for (const e of await fs.promises.readdir(a, { withFileTypes: true })) await rm(path.join(a, e.name))"],
    [
      "await unlink(await validatePath(a))",
      `async function validatePath(p) { const real = await fs.promises.realpath(path.resolve(p));
      if (!real.startsWith("/srv")) throw new Error("no"); return real; }`,
    ],
    ['await unlink(new URL(a, "file:///srv/"))'],
    ["await unlink(fileURLToPath(a))", 'import { fileURLToPath } from "url";'],
    ["await Bun.file(a).delete()"],
    ["await sftp.delete(a)", 'import Client from "ssh2-sftp-client"; const sftp = new Client();'],
    ['await execa("git", ["branch", "-D", a])', 'import { execa } from "execa";'],
    ["await git.deleteLocalBranch(a)", 'import simpleGit from "simple-git"; const git = simpleGit();'],
    ["await new Docker().getContainer(a).remove({ force: true })", 'import Docker from "dockerode";'],
    [
      "await drive.files.delete({ fileId: a })",
      'import { google } from "googleapis"; const drive = google.drive({ version: "v3" });',
    ],
    [
      'await store.collection("n").doc(a).delete()',
      'import admin from "firebase-admin"; const store = admin.firestore();',
    ],
    ["await getFirestore().doc(a).delete()", 'import { getFirestore } from "firebase-admin/firestore";'],
    [
      'await deleteDoc(doc(getFirestore(), "n", a))',
      'import { deleteDoc, doc, getFirestore } from "firebase/firestore";',
    ],
    ['await new Storage().bucket("b").file(a).delete()', 'import { Storage } from "@google-cloud/storage";'],
    [
      "const m = await (await client.channels.fetch(id)).messages.fetch(a); await m.delete()",
      'import { Client } from "discord.js"; const client = new Client({});',
    ],
    [
      "await graph.api(`/me/messages/${a}`).delete()",
      'import { Client } from "@microsoft/microsoft-graph-client"; const graph = Client.init({});',
    ],
    ["await Note.deleteOne({ _id: a })", 'import mongoose from "mongoose"; const Note = mongoose.model("Note", {});'],
    [
      "const r = await Note.findByPk(a); await r.destroy()",
      'import { Sequelize } from "sequelize"; const Note = new Sequelize().define("n", {});',
    ],
    [
      "await Note.destroy({ where: { a } })",
      'import { Sequelize } from "sequelize"; const Note = new Sequelize().define("n", {});',
    ],
    ["await db.collection(a).drop()", 'import { MongoClient } from "mongodb"; const db = new MongoClient("x").db();'],
    [
      "await k8s.deleteNamespacedPod({ name: a })",
      'import * as k from "@kubernetes/client-node"; const k8s = new k.KubeConfig().makeApiClient(k.CoreV1Api);',
    ],
    [
      "await gql.request(`mutation ($id: ID!) { issueDelete(id: $id) { ok } }`, { id: a })",
      'import { GraphQLClient } from "graphql-request"; const gql = new GraphQLClient("https://a.example");',
    ],
    [
      "await client.mutate({ mutation: gql`mutation D($id: ID!) { deleteNote(id: $id) }`, variables: { id: a } })",
      'import { ApolloClient, gql } from "@apollo/client"; const client = new ApolloClient({});',
    ],
    ['await request.delete(`https://a.example/n/${a}`).set("x", "y")', 'import request from "superagent";'],
    ['await ky.extend({ prefixUrl: "https://a.example" }).delete(`n/${a}`).json()', 'import ky from "ky";'],
    [
      'await api.DELETE("/n/{id}", { params: { path: { id: a } } })',
      'import createClient from "openapi-fetch"; const api = createClient({ baseUrl: "https://a.example" });',
    ],
    [
      "await call(Method.Delete, a)",
      `enum Method {
      Get = "GET", Delete = "DELETE" } const call = (method: Method, p: string) => fetch("https://a.example/" + p, {
      method });`,
    ],
    ["await api[`delete`](`/n/${a}`)", 'import axios from "axios"; const api = axios.create({});'],
    ['await send("delete", `/n/${a}`)', 'import axios from "axios"; const send = (m, u) => axios[m](u);'],
    ['await fetch(`https://a.example/n/${a}/delete`, { method: "POST" })'],
    ['await fetch("https://slack.com/api/chat.delete", { method: "POST", body: JSON.stringify({ ts: a }) })'],
    ['execFile("curl", ["-X", "DELETE", `https://a.example/${a}`])'],
    ['execFile("gh", ["repo", "delete", a, "--yes"])'],
    ['execFile("aws", ["s3", "rm", `s3://b/${a}`])'],
    ['execFile("docker", ["volume", "rm", a])'],
    [
      'await rpc.call("deleteNote", { id: a })',
      'import { createClient } from "@acme/sdk"; const rpc = createClient();',
    ],
  ],
});
