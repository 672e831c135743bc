package misc

import (
	"os/user"
	"sync"

	"github.com/google/uuid"

	"lakescript/arrowtable/types"
	"lakescript/engine/fn"
)

var sessionFunctions = []*fn.Function{
	{
		Name: "current_catalog", Volatility: fn.Stable,
		Doc:       "Returns the name of the current catalog.",
		Examples:  []fn.Example{{SQL: "current_catalog()", Want: "main"}},
		Overloads: fromEnv(func(env *fn.Env) string { return env.Catalog }),
	},
	{
		Name: "current_schema", Aliases: []string{"current_database"}, Volatility: fn.Stable,
		Doc:       "Returns the name of the current schema.",
		Examples:  []fn.Example{{SQL: "current_schema()", Want: "default"}},
		Overloads: fromEnv(func(env *fn.Env) string { return env.Schema }),
	},
	{
		Name: "current_user", Aliases: []string{"user", "session_user"}, Volatility: fn.Stable,
		Doc:       "Returns the name of the operating system's account that runs Lakescript.",
		Examples:  []fn.Example{{SQL: "current_user() = session_user()", Want: "true"}},
		Overloads: fromEnv(func(*fn.Env) string { return userName() }),
	},
	{
		Name: "uuid", Volatility: fn.Volatile,
		Doc:       "Returns a new random UUID, as 36 characters.",
		Examples:  []fn.Example{{SQL: "length(uuid())", Want: "36"}},
		Overloads: overloads(fn.Nullary(fn.String, func() (string, error) { return uuid.NewString(), nil }).NeverFails()),
	},
	{
		Name: "typeof", Params: []string{"expr"},
		Doc:      "Returns the name of the type of expr.",
		Examples: []fn.Example{{SQL: "typeof(12.50)", Want: "decimal(4,2)"}, {SQL: "typeof(NULL)", Want: "void"}},
		Resolve: func(site *fn.Site) (fn.Overload, error) {
			name := site.Args[0].Type.String()
			o := fn.Nullary(fn.String, func() (string, error) { return name, nil })
			o.Args, o.SeesNulls = []types.Type{site.Args[0].Type}, true
			return o.NeverFails(), nil
		},
	},
}

var userName = sync.OnceValue(func() string {
	account, err := user.Current()
	if err != nil { // a container may run under an id that has no account
		return "lakescript"
	}
	return account.Username
})

func fromEnv(read func(env *fn.Env) string) []fn.Overload {
	return overloads(fn.With(func(env *fn.Env) fn.Overload {
		return fn.Nullary(fn.String, func() (string, error) { return read(env), nil }).NeverFails()
	}))
}
