package checker

import "go.starlark.net/starlark"

func (r *run) values(starlark.Tuple, []starlark.Tuple) (starlark.Value, error) {
	return starlark.None, nil
}
