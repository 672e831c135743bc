package kernel

import "syscall"

// awaitLauncher returns when the process has ended. On Windows, Jupyter passes an inherited handle.
func awaitLauncher(handle int) error {
	_, err := syscall.WaitForSingleObject(syscall.Handle(handle), syscall.INFINITE)
	return err
}
