package session

// runDry is %%dryrun.
func runDry(in *invocation) error {
	return in.session.engine.DryRun(in.ctx, func() error { return in.runRest(in.emit) }, in.show)
}
