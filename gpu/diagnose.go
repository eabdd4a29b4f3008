package gpu

import "github.com/sightline/sightline/gpu/opengl"

// Diagnosis says what can render on this machine, and what is missing.
type Diagnosis struct {
	// Devices are OpenGL's, each of which has been opened to see whether it works.
	Devices []DeviceReport `json:"devices"`
	// GLProblem says why OpenGL has no devices, and what to install.
	GLProblem string `json:"gl_problem,omitempty"`
	// CPU names the CPU backend's architecture and vector path. CPUProblem says why it has none.
	CPU        string `json:"cpu,omitempty"`
	CPUProblem string `json:"cpu_problem,omitempty"`
	// Auto is the backend that Auto takes, and Reason why it is the CPU.
	Auto   Backend `json:"auto,omitempty"`
	Reason string  `json:"reason,omitempty"`
}

// DeviceReport describes one OpenGL device. Options.Device takes its Index or its UUID.
type DeviceReport struct {
	Index    int    `json:"index"`
	Name     string `json:"name"`
	UUID     string `json:"uuid,omitempty"`
	Software bool   `json:"software"`
	// Problem says why the device does not work, and is empty if it does.
	Problem string `json:"problem,omitempty"`
}

// Diagnose tries every backend and device.
func Diagnose() Diagnosis {
	d := Diagnosis{Devices: []DeviceReport{}}
	devices, err := opengl.Devices()
	if err != nil {
		d.GLProblem = err.Error()
	}
	for _, device := range devices {
		report := DeviceReport{Index: device.Index, Name: device.Name, UUID: device.UUID, Software: device.Software}
		if r, err := opengl.Open(device); err != nil {
			report.Problem = err.Error()
		} else {
			report.Name, report.Software = r.Device(), r.Software()
			_ = r.Close() // it never fails
		}
		d.Devices = append(d.Devices, report)
	}
	if r, err := openCPU(""); err != nil {
		d.CPUProblem = err.Error()
	} else {
		d.CPU = r.Info().Device
	}
	if r, err := Open(Options{}); err == nil {
		d.Auto, d.Reason = r.Info().Backend, r.Info().Reason
		_ = r.Close()
	}
	return d
}
