int decode(void);

__declspec(dllexport) int render(void) {
    return decode();
}
