//go:build unix

package kernel

import (
	"errors"
	"syscall"
	"time"
)

const launcherPollPeriod = 500 * time.Millisecond

// awaitLauncher returns when the process with the given id has ended.
func awaitLauncher(pid int) error {
	// A dead parent may linger as a zombie, but its children are adopted at once.
	isParent := syscall.Getppid() == pid
	if !isParent {
		// Behind a wrapper, or in a container where the id means nothing.
		if err := syscall.Kill(pid, 0); errors.Is(err, syscall.ESRCH) {
			return err
		}
	}
	for {
		if isParent && syscall.Getppid() != pid || errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
			return nil
		}
		time.Sleep(launcherPollPeriod)
	}
}
