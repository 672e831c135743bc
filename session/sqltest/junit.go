package sqltest

import (
	"encoding/xml"
	"path/filepath"
	"strings"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Line    int           `xml:"line,attr,omitempty"`
	Seconds float64       `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

// JUnit returns the reports as JUnit XML, with one test case for each file.
func JUnit(reports []Report) ([]byte, error) {
	suite := junitSuite{Name: "lakescript", Tests: len(reports)}
	for _, r := range reports {
		c := junitCase{
			Name: filepath.Base(r.File), Class: filepath.ToSlash(filepath.Dir(r.File)), File: filepath.ToSlash(r.File),
			Seconds: float64(r.Elapsed.Milliseconds()) / 1000, Output: strings.Join(r.Skipped, "\n"),
		}
		if !r.Passed() {
			suite.Failures++
			first, _, _ := strings.Cut(r.Details(), "\n")
			c.Failure = &junitFailure{first, r.Details()}
		}
		if r.Mismatches != nil {
			c.Line = r.Mismatches[0].Line
		}
		suite.Cases = append(suite.Cases, c)
	}
	body, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	return []byte(xml.Header + string(body) + "\n"), err
}
