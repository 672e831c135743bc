package misc

import (
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

var refusedFunctions = []*fn.Function{
	Refused("a Java virtual machine", "reflect", "java_method", "try_reflect"),
	Refused("a model served by Databricks", "ai_query", "ai_analyze_sentiment", "ai_classify", "ai_extract", "ai_fix_grammar", "ai_gen",
		"ai_generate_text", "ai_mask", "ai_parse_document", "ai_similarity", "ai_summarize", "ai_translate"),
	Refused("a Databricks workspace", "secret", "try_secret", "is_member", "is_account_group_member", "current_metastore",
		"current_recipient", "current_version", "http_request", "getargument"),
}

// Refused declares functions that need what Lakescript lacks, so that a call is not mistaken for a misspelling.
func Refused(need, name string, aliases ...string) *fn.Function {
	return &fn.Function{
		Name: name, Aliases: aliases, Params: []string{"args..."}, Refused: true,
		Doc:      "Not supported: these functions need " + need + ".",
		Examples: []fn.Example{{SQL: name + "('x')", Fails: sqlerr.Unsupported}},
		Resolve: func(site *fn.Site) (fn.Overload, error) {
			return fn.Overload{}, sqlerr.Unsupported.New("the function `" + site.Name + "`, which needs " + need)
		},
	}
}
