package web

import (
	"os/exec"
	"runtime"
)

// OpenBrowser asks the desktop to show the server's page, and does not wait for it.
func (s *Server) OpenBrowser() error {
	command := exec.Command("xdg-open", s.URL)
	switch runtime.GOOS {
	case "darwin":
		command = exec.Command("open", s.URL)
	case "windows":
		command = exec.Command("rundll32", "url.dll,FileProtocolHandler", s.URL)
	}
	if err := command.Start(); err != nil {
		return err
	}
	go func() { _ = command.Wait() }() // The URL is printed too, so a failure loses nothing.
	return nil
}
