package sentence

import (
	"strconv"
	"strings"
)

// measureWord follows a Chinese numeral, and is one token with it.
const measureWord = "个"

// maxChinese is the largest count that is read and written in Chinese numerals.
const maxChinese = 99

var (
	englishNumbers = strings.Fields("zero one two three four five six seven eight nine ten")
	chineseDigits  = strings.Split("零一二三四五六七八九", "")
	// After one of these, a numeral is an ordinal or the end of a larger number.
	numeralPrefixes = setOf("第 百 千 万 零 几 一 二 两 三 四 五 六 七 八 九 十")
)

var numberWords = func() map[string]int {
	words := map[string]int{}
	for count, word := range englishNumbers {
		words[word] = count
	}
	for count := range maxChinese + 1 {
		words[inChinese(count)+measureWord] = count
	}
	return words
}()

func inChinese(count int) string {
	switch {
	case count == 2:
		return "两"
	case count < 10:
		return chineseDigits[count]
	}
	return strings.TrimPrefix(chineseDigits[count/10], "一") + "十" + strings.TrimPrefix(chineseDigits[count%10], "零")
}

// Respelt writes another count as the share's is written: in digits, as an English word, or as a Chinese numeral
// with its measure word. One that is too large for words gets digits.
func (s Share) Respelt(count int) string {
	_, isWord := numberWords[strings.ToLower(s.Written)]
	isChinese := strings.HasSuffix(s.Written, measureWord)
	switch {
	case isChinese && count <= maxChinese:
		return inChinese(count) + measureWord
	case isChinese:
		return strconv.Itoa(count) + measureWord
	case !isWord || count >= len(englishNumbers):
		return strconv.Itoa(count)
	}
	word := englishNumbers[count]
	if s.Written != strings.ToLower(s.Written) {
		return strings.ToUpper(word[:1]) + word[1:]
	}
	return word
}
