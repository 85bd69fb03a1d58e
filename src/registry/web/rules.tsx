import { baseSlug } from "../../model/identifier.ts";
import { RULES_VERSION } from "../../model/versions.ts";
import { RULE_GROUPS } from "../../rules/catalog.ts";
import { Layout } from "./layout.tsx";
import { Prose, RuleLink, Section } from "./parts/text.tsx";
import { type PageContext, sendPage } from "./respond.ts";

export function showRules(c: PageContext): Promise<Response> {
  return sendPage(
    c,
    <Layout title="Rules" section="/rules">
      <h1>Rules</h1>
      <p class="lead">
        Every judgement in a record cites one of these. They use no model and no chance, so the same record always gets
        the same verdict. This is version {RULES_VERSION}.
      </p>
      <nav class="choices" aria-label="Groups of rules">
        {RULE_GROUPS.map(({ title }) => (
          <a href={`#${baseSlug(title)}`}>{title}</a>
        ))}
      </nav>
      {RULE_GROUPS.map(({ title, introduction, rules }) => (
        <Section id={baseSlug(title)} title={title}>
          <p class="intro">{introduction}</p>
          <dl class="rule-list">
            {rules.map(({ id, reason, remedy }) => (
              <div id={id}>
                <dt>
                  <RuleLink id={id} />
                </dt>
                <dd>
                  <Prose text={reason} />
                  {remedy && (
                    <p class="note">
                      What to do: <Prose text={remedy} />
                    </p>
                  )}
                </dd>
              </div>
            ))}
          </dl>
        </Section>
      ))}
    </Layout>,
  );
}
