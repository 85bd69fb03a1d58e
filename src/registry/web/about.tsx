import { Layout } from "./layout.tsx";
import { Section } from "./parts/text.tsx";
import { type PageContext, sendPage } from "./respond.ts";

export function showAbout(c: PageContext): Promise<Response> {
  return sendPage(
    c,
    <Layout title="About">
      <div class="narrow">
        <h1>About this registry</h1>
        <p class="lead">
          An agent believes what a server says about itself. This registry holds a second opinion, made from evidence,
          for a person to decide on.
        </p>
        <Section id="method" title="How a record is made">
          <p>
            A scan reads the files of a package, repository or skill, or asks an endpoint for its list of tools. It runs
            no code and calls no tool. Fixed <a href="/rules">rules</a> then judge what it found.
          </p>
          <p>
            A <b>grade</b> says how much power the tools have, and <b>identity</b> says who is proved to publish them.
            An <b>alarm</b> says that something is wrong. A <b>gap</b> says only that something is not known, or that no
            rule can help. No record can tell you what the code does when it runs.
          </p>
        </Section>
        <Section id="independence" title="Independence">
          <p>
            This is an independent, open-source implementation that anyone can host. It is not affiliated with the
            hosted PolicyLayer service. The npm package of that bare name is theirs, so the commands on these pages
            fetch the CLI from this registry.
          </p>
        </Section>
        <Section id="privacy" title="Privacy">
          <p>
            These pages set no cookie and load nothing from elsewhere. The rate limiter keeps a salted hash of your
            address for about a day.
          </p>
        </Section>
      </div>
    </Layout>,
  );
}
